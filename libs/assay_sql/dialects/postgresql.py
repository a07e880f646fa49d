"""PostgreSQL's SQL, with standard_conforming_strings on, as the executor sets it."""

from assay_sql.dialects import respellings
from assay_sql.dialects.dialect import Dialect, Protected, words

_LETTER = r"A-Za-z_\x80-\U0010ffff"
_ESCAPED = r"'(?:[^'\\]++|\\.|'')*+'"
# A string goes on after a line break, and an E'' string keeps its escapes there.
_BREAK = r"(?:[ \t\f\v]|--[^\n\r]*+)*+[\n\r](?:[ \t\n\r\f\v]|--[^\n\r]*+)*+"
_DIGITS = r"[0-9](?:_?[0-9])*+"
_SYMBOL = r"(?:(?!--|/\*)[-+*/<>=~!@\#%^&|`?])"
_TOKEN = rf"""
    (?P<space>[ \t\n\r\f\v]++)
  | (?P<comment>--[^\n\r]*+|/\*)
  | (?P<string>
        [eE]{_ESCAPED}(?:{_BREAK}{_ESCAPED})*+(?!{_BREAK}')
      | (?:[bBxXnN]|[uU]&)?'(?:[^']++|'')*+'
      | (?P<tag>\$(?:[{_LETTER}][{_LETTER}0-9]*+)?\$).*?(?P=tag))
  | (?P<quoted>(?:[uU]&)?"(?:[^"]++|"")++")
  | (?P<unclosed>(?:[eE]?'|"|\$(?:[{_LETTER}][{_LETTER}0-9]*+)?\$).*)
  | (?P<word>[{_LETTER}][{_LETTER}0-9$]*+)
  | (?P<parameter>\$[0-9]++(?![{_LETTER}]))
  | (?P<number>
        (?>0[xX][0-9a-fA-F_]++|0[oObB][0-7_]++|(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?{_DIGITS})?)
        (?![{_LETTER}]))
  | (?P<mark>::|:=|[(),;.:\[\]])
  | (?P<operator>(?={_SYMBOL}{{0,62}}[~!@\#%^&|`?]){_SYMBOL}{{1,63}}|{_SYMBOL}{{1,63}}(?<![-+])|[-+])
  | (?P<junk>.[{_LETTER}0-9]*+)
"""

_RESERVED = words("""
    all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate collation
    column concurrently constraint create cross current_catalog current_date current_role current_schema current_time
    current_timestamp current_user default deferrable desc distinct do else end except false fetch for foreign freeze
    from full grant group having ilike in initially inner intersect into is isnull join lateral leading left like limit
    localtime localtimestamp natural not notnull null offset on only or order outer overlaps placing primary references
    returning right select session_user similar some symmetric table tablesample then to trailing true union unique
    user using variadic verbose when where window with
""")
_TYPE_AND_FUNCTION_KEYWORDS = words("""
    between bigint bit boolean char character coalesce dec decimal exists extract float greatest grouping inout int
    integer interval json json_array json_arrayagg json_exists json_object json_objectagg json_query json_scalar
    json_serialize json_table json_value least merge_action national nchar none normalize nullif numeric out overlay
    position precision real row setof smallint substring system_user time timestamp treat trim values varchar
    xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable
""")

_CREDENTIALS = "credentials"
_STATEMENTS = "other sessions' statements, which the monitoring readings give without their literals"
_SAMPLES = "values sampled from tables"
_SETTINGS = "settings that contain secrets"
_SAMPLED = words("most_common_vals histogram_bounds most_common_elems range_bounds_histogram range_length_histogram")

POSTGRESQL = Dialect(
    name="postgres",
    token=_TOKEN,
    keywords=_RESERVED | _TYPE_AND_FUNCTION_KEYWORDS,
    reserved=_RESERVED,
    syntax=_RESERVED,
    respellings=respellings.POSTGRESQL,
    nested_comments=True,
    quoted_names_keep_case=True,
    name_bytes=63,
    row_values=True,
    implicit_columns=words("ctid tableoid xmin xmax cmin cmax"),
    explain_words=words("analyze analyse verbose"),
    setting_function="current_setting",
    secret_settings=words("primary_conninfo ssl_passphrase_command"),
    # VOLATILE, since their answers change, but they change nothing and read no rows or files.
    harmless_functions=words("""
        random random_normal array_sample array_shuffle gen_random_uuid gen_random_bytes uuidv4 uuidv7 uuid_generate_v*
        clock_timestamp timeofday current_query pg_sleep pg_sleep_for pg_sleep_until
        pg_relation_size pg_table_size pg_indexes_size pg_total_relation_size pg_database_size pg_tablespace_size
        pg_partition_tree pg_partition_ancestors pg_sequence_last_value pg_collation_actual_version
        pg_database_collation_actual_version pg_jit_available pg_notification_queue_usage
        pg_blocking_pids pg_safe_snapshot_blocking_pids pg_lock_status pg_prepared_xact pg_get_multixact_members
        pg_is_in_recovery pg_is_wal_replay_paused pg_get_wal_replay_pause_state pg_current_wal_* pg_last_wal_*
        pg_last_xact_replay_timestamp pg_last_committed_xact pg_xact_commit_timestamp* pg_xact_status txid_status
        pg_control_* pg_ls_waldir pg_ls_archive_statusdir pg_ls_tmpdir pg_stat_get_xact_* pg_stat_get_io
        pg_stat_get_recovery_prefetch pg_stat_have_stats pg_get_shmem_allocations pg_get_backend_memory_contexts
        pgstattuple pgstattuple_approx pgstatindex pgstatginindex pgstathashindex pg_relpages pg_freespace
        pg_buffercache_pages pg_buffercache_summary pg_buffercache_usage_counts pg_visibility_map_summary
        pg_stat_statements_info
    """),
    # Not VOLATILE, yet they run a statement given as text, read what is protected, or use up a transaction id.
    denied_functions=words("""
        query_to_xml* cursor_to_xml* table_to_xml* schema_to_xml* database_to_xml* crosstab* connectby xpath_table
        pg_stat_get_activity pg_stat_get_backend_activity pg_show_all_settings txid_current pg_current_xact_id
    """),
    system_schemas=words("pg_catalog information_schema"),
    system_prefixes=("pg_",),
    protected={
        "pg_authid": Protected(_CREDENTIALS),
        "pg_shadow": Protected(_CREDENTIALS),
        "pg_user_mapping": Protected(_CREDENTIALS),
        "pg_user_mappings": Protected(_CREDENTIALS, words("umoptions")),
        "_pg_user_mappings": Protected(_CREDENTIALS),
        "user_mapping_options": Protected(_CREDENTIALS),
        "pg_foreign_server": Protected(_CREDENTIALS, words("srvoptions")),
        "_pg_foreign_servers": Protected(_CREDENTIALS),
        "foreign_server_options": Protected(_CREDENTIALS, words("option_value")),
        "pg_subscription": Protected(_CREDENTIALS, words("subconninfo")),
        "pg_hba_file_rules": Protected(_CREDENTIALS, words("options")),
        "pg_file_settings": Protected(_SETTINGS, words("setting"), setting_key="name"),
        "pg_settings": Protected(_SETTINGS, words("setting reset_val"), setting_key="name", settings=True),
        "pg_db_role_setting": Protected(_SETTINGS, words("setconfig"), settings=True),
        "pg_roles": Protected(_SETTINGS, words("rolconfig"), settings=True),
        "pg_user": Protected(_SETTINGS, words("useconfig"), settings=True),
        "pg_statistic": Protected(_SAMPLES),
        "pg_statistic_ext_data": Protected(_SAMPLES),
        "pg_stats": Protected(_SAMPLES, _SAMPLED, table_key="tablename"),
        "pg_stats_ext": Protected(_SAMPLES, _SAMPLED, table_key="tablename"),
        "pg_stats_ext_exprs": Protected(_SAMPLES, _SAMPLED, table_key="tablename"),
        "pg_largeobject": Protected("the content of every large object", words("data")),
        "pg_stat_activity": Protected(_STATEMENTS, words("query")),
        "pg_stat_statements": Protected(_STATEMENTS, words("query")),
        "pg_stat_monitor": Protected(_STATEMENTS, words("query top_query query_plan message comments")),
        "pg_prepared_statements": Protected(_STATEMENTS, words("statement")),
        "pg_cursors": Protected(_STATEMENTS, words("statement")),
    },
    protected_schemas={"pg_toast": Protected("the long values of other tables")},
)
