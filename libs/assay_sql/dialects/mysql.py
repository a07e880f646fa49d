"""The SQL of MySQL and MariaDB, under the sql_mode that the executor sets: "..." is a string, and \\ escapes."""

from assay_sql.dialects.dialect import Dialect, Protected, words
from assay_sql.dialects.respellings import KEEP, NAME, STANDARD, Respellings

_PART = r"A-Za-z0-9_$\x80-\U0010ffff"
# A name may start with digits, unless they could start a number: 2fa is a name, and 1e1FROM is 1e1 FROM.
_WORD = rf"(?:[A-Za-z_\x80-\U0010ffff]|[0-9]++(?![eE][-+]?[0-9])[{_PART}])[{_PART}]*+"
# Hints have a lexer of their own, so only plain ones are taken for comments, and none that changes a limit.
_HINT = r"/\*\+(?:(?!(?i:max_execution_time|set_var|resource_group))[A-Za-z0-9_ \t\n\r(),@.])*+\*/"
_TOKEN = rf"""
    (?P<space>[ \t\n\r\f\v]++)
  | (?P<comment>(?:\#|--(?![^\x00-\x20\x7f]))[^\n]*+|/\*(?![!+]|[mM]!).*?\*/|{_HINT})
  | (?P<directive>/\*(?:[!+]|[mM]!).*?(?:\*/|\Z))
  | (?P<string>[xXbB]'[0-9a-fA-F]*+'|[nN]?'(?:[^'\\]++|\\.|'')*+'|"(?:[^"\\]++|\\.|"")*+")
  | (?P<quoted>`(?:[^`]++|``)++`)
  | (?P<unclosed>(?:['"`]|/\*).*)
  | (?P<parameter>\?(?![{_PART}])|@@[A-Za-z_][A-Za-z0-9_.]*+(?![{_PART}`])|@[{_PART}.]++)
  | (?P<number>
        (?>0x[0-9a-fA-F]++|0b[01]++|(?:[0-9]++(?:\.[0-9]*+)?|(?<![{_PART}`])\.[0-9]++)(?:[eE][-+]?[0-9]++)?)
        (?![{_PART}]))
  | (?P<word>{_WORD})
  | (?P<mark>:=|[(),;]|\.(?![0-9])|(?<=[{_PART}`])\.(?={_WORD}))
  | (?P<operator>->>|->|<=>|\|\||&&|<<|>>|<=|>=|<>|!=|[-+*/%<>=&|~^!])
  | (?P<junk>.[{_PART}]*+)
"""

_SYNTAX = words("""
    all and as asc between binary case collate cross delete desc distinct distinctrow div else end except exists false
    for from group having in inner intersect interval into is join left like limit mod natural not null on or order
    outer regexp right rlike select straight_join table then true union unique update using when where with xor
""")
# Reserved by either product.
_RESERVED = _SYNTAX - {"end"} | words("""
    accessible add alter analyze array asensitive before bigint blob both by call cascade change char character check
    column condition constraint continue convert create cube cume_dist current_date current_role current_time
    current_timestamp current_user cursor database databases day_hour day_microsecond day_minute day_second dec decimal
    declare default delayed delete_domain_id dense_rank describe deterministic do_domain_ids double drop dual each
    elseif empty enclosed escaped exit explain external fetch first_value float float4 float8 force foreign fulltext
    function general generated get grant grouping groups high_priority hour_microsecond hour_minute hour_second if
    ignore ignore_domain_ids ignore_server_ids index infile inout insensitive insert int int1 int2 int3 int4 int8
    integer io_after_gtids io_before_gtids iterate json_table key keys kill lag last_value lateral lead leading leave
    library linear lines load localtime localtimestamp lock long longblob longtext loop low_priority manual master_bind
    master_demote_to_replica master_demote_to_slave master_heartbeat_period master_ssl_verify_server_cert match maxvalue
    mediumblob mediumint mediumtext member middleint minute_microsecond minute_second modifies no_write_to_binlog
    nth_value ntile numeric of offset optimize optimizer_costs option optionally out outfile over page_checksum
    parallel parse_vcol_expr partition percent_rank portion precision primary procedure purge qualify range rank read
    read_write reads real recursive ref_system_id references release rename repeat replace require resignal restrict
    return returning revoke row row_number rows schema schemas second_microsecond sensitive separator set sets show
    signal slow smallint spatial specific sql sql_big_result sql_buffer_result sql_cache sql_calc_found_rows
    sql_no_cache sql_small_result sqlexception sqlstate sqlwarning ssl starting stats_auto_recalc stats_persistent
    stats_sample_pages stored system tablesample terminated tinyblob tinyint tinytext to trailing trigger undo unlock
    unsigned usage use utc_date utc_time utc_timestamp values varbinary varchar varcharacter varying vector virtual
    while window write year_month zerofill
""")

_OPERAND = rf"(?:{NAME}|['1)]|END|NULL)"
_UNIT = r"(?:(?:year|quarter|month|week|day|hour|minute|second|microsecond)(?:_[a-z]+)?)"
_NAMES = rf"\((?: {NAME}(?: , {NAME})*+)? \)"
_MODIFIER = r"(?:high_priority|STRAIGHT_JOIN|sql_(?:cache|no_cache|calc_found_rows|(?:small|big|buffer)_result))"
_MODIFIERS = rf"(?:ALL|DISTINCT|DISTINCTROW|UNIQUE|{_MODIFIER})"
_RESPELLINGS: Respellings = (
    (rf"(?:use|force|ignore) (?:index|key)(?: FOR (?:JOIN|ORDER by|GROUP by))? {_NAMES}|partition {_NAMES}", ""),
    # The columns of JSON_TABLE name nothing but paths.
    (r"' (columns \((?: [^()]*+|\((?:[^()]|\([^()]*+\))*+\))*+ ?\))", ""),
    *STANDARD,
    # Taken for a column, a word that leads an expression would make an alias of it: SELECT sql_no_cache password
    (rf"SELECT ({_MODIFIERS}(?: {_MODIFIERS})*+)", "DISTINCT"),
    (rf"INTERVAL(?: (?!FROM )\S+){{0,40}}? {_OPERAND} ({_UNIT})", "+ 1"),
    (rf"INTERVAL \((?: \S+){{0,80}}? \) ({_UNIT})", "+ 1"),
    (r"BINARY(?= \))", "_"),
    (r"BINARY|INTERVAL|[!~]", "-"),
    (r"(?:LEFT|RIGHT|MOD|ALL|any|some)(?= \()", "_"),
    (r"DIV|MOD|\^|%|->>?", "+"),
    (r"XOR|&&|\|\|", "OR"),
    (r"REGEXP|RLIKE|sounds LIKE", "LIKE"),
    (r"<=>|member of(?= \()", "="),
    (r"IS(?: NOT)? (unknown)", "NULL"),
    (r"STRAIGHT_JOIN", "JOIN"),
    (r"TABLE", "SELECT * FROM"),
    (r"(?:cast|trim|position|substring|values)(?= \()|values(?= row)|lateral(?= \( SELECT)", KEEP),
    (r"(?:substr|mid)(?= \()", "SUBSTRING"),
    (r"both|leading|trailing|within GROUP|window(?= \S+ AS \()|offset(?= 1)|escape(?= ')", KEEP),
    (rf"extract \( {NAME} FROM|timestamp(?:add|diff) \( {NAME} ,", "_ ("),
    (r"(?:values|,) (row)(?= \()", ""),
    (r"FROM dual|WITH rollup|separator '", ""),
    (r"1 rows?(?= fetch)", "1"),
    (r"fetch (?:first|next)(?: 1)? rows? (?:only|WITH ties)", "LIMIT 1"),
    (r"FOR system_time (?:ALL|AS of(?: timestamp)? ')", ""),
    (r"\) (against)(?= \()", "+ _"),
    (r"IN (?:boolean|NATURAL language) mode|WITH query expansion", ""),
    # Types, then constants that have one, then strings that are aliases or go on from another string.
    (rf"(?:character set|USING) {NAME}|charset {NAME}(?= \))", ""),
    (r"(?:un)?signed (integer|int)(?= \))", ""),
    (r"(?:date|time|timestamp|_(?:utf8\w*|utf16|utf32|ucs2|latin[0-9]|ascii|binary)) '|_binary 1", "1"),
    (r"(?:(?!(?:by|escape|both|leading|trailing) )" + _OPERAND + r") ('(?: ')*+)", ""),
)

# SHOW may filter by plain comparisons, but no function or subquery. The pattern runs over the tokens' keys.
_FILTER = r"(?: (?:from|in|like|where)(?: in \(| (?!(?:\(|select|table|into)(?: |$))\S+)++)?"
_COMMANDS = (
    r"show (?:(?:full |extended )*(?:tables|columns|fields|index|indexes|keys)|databases|schemas|table status"
    rf"|(?:global |session )?(?:status|variables)|engines|collation|charset|character set){_FILTER}"
    r"|show create (?:table|view) \S+(?: \. \S+)?"
    r"|(?:describe|desc|explain) (?!select |table |analyze )\S+(?: \. \S+)?"
)

_STATEMENTS = "other sessions' statements, which the monitoring readings give without their literals"
_VALUES = "values copied from tables"
_SETTINGS = "settings that contain secrets"
_CATALOG = {
    "processlist": Protected(_STATEMENTS, words("info info_binary")),
    "innodb_trx": Protected(_STATEMENTS, words("trx_query trx_last_foreign_key_error")),
    "query_cache_info": Protected(_STATEMENTS),
    "innodb_locks": Protected(_VALUES, words("lock_data")),
    "column_statistics": Protected(_VALUES, words("histogram")),
    "innodb_ft_index_cache": Protected(_VALUES),
    "innodb_ft_index_table": Protected(_VALUES),
    "global_variables": Protected(_SETTINGS, words("variable_value"), settings=True),
    "session_variables": Protected(_SETTINGS, words("variable_value"), settings=True),
    "system_variables": Protected(_SETTINGS, words("session_value global_value"), settings=True),
}

MYSQL = Dialect(
    name="mysql",
    token=_TOKEN,
    keywords=_RESERVED,
    reserved=_RESERVED,
    syntax=_SYNTAX,
    respellings=_RESPELLINGS,
    grammar="postgres",
    quote="`",
    folds_accents=True,
    aliases_keep_case=True,
    strings_as_names=True,
    implicit_columns=words("_rowid"),
    explain_verbs=words("explain describe desc"),
    explain_words=words("analyze extended partitions format = json tree traditional"),
    reading_commands=_COMMANDS,
    effects=(
        (r"lock IN share mode", "LOCK IN SHARE MODE"),
        (r":=", "Setting a variable"),
        (r"next value FOR", "NEXT VALUE FOR"),
        (r"procedure \S+ \(", "PROCEDURE"),
    ),
    variables=True,
    secret_settings=words("report_password wsrep_sst_auth"),
    # Built in, so no catalog lists them. They read files, take locks, advance sequences, or show others' statements.
    denied_functions=words("""
        load_file get_lock release_lock release_all_locks nextval setval des_encrypt des_decrypt binlog_gtid_pos
        master_pos_wait source_pos_wait master_gtid_wait wait_for_executed_gtid_set wait_until_sql_thread_after_gtids
        ps_thread_stack ps_thread_trx_info sys_exec sys_eval sys_get sys_set service_*_locks version_tokens_*
        keyring_* group_replication_* asynchronous_connection_failover_* audit_log_* audit_api_* spider_* mysqlx_*
        innodb_redo_log_* innodb_set_* set_firewall_mode load_rewrite_rules
    """),
    system_schemas=words("information_schema mysql performance_schema sys"),
    protected={f"information_schema.{name}": rule for name, rule in _CATALOG.items()},
    protected_schemas={
        "mysql": Protected("credentials, logs and values sampled from tables"),
        "performance_schema": Protected(_STATEMENTS),
        "sys": Protected(_STATEMENTS),
    },
)
