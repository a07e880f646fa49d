"""DuckDB's SQL. It grew from PostgreSQL's, and has many more ways to read a column without naming it."""

from assay_sql.dialects import respellings
from assay_sql.dialects.dialect import Dialect, Protected, words
from assay_sql.dialects.respellings import KEEP, NAME

# Whatever DuckDB might split otherwise is junk: spaces beyond ASCII, backticks, U&, a comment against an operator.
_TOKEN = r"""
    (?P<space>[ \t\n\r\f\v]++)
  | (?P<comment>--[^\n\r]*+|/\*)
  | (?P<string>
        [eE]'(?:[^'\\]++|\\.|'')*+' | [bBxX]?'(?:[^']++|'')*+' | (?P<tag>\$(?:[A-Za-z_][A-Za-z_0-9]*+)?\$).*?(?P=tag))
  | (?P<quoted>"(?:[^"]++|"")++")
  | (?P<unclosed>(?:[eE]?'|"|\$\w*+\$).*)
  | (?P<word>(?![uU]&['"])(?:[A-Za-z_]|[^\W\x00-\x7f])[\w$]*+)
  | (?P<parameter>(?:\?[0-9]*+|\$[A-Za-z_0-9]++)(?![\w$']))
  | (?P<number>(?>(?:[0-9](?:_?[0-9])*+(?:\.(?:[0-9](?:_?[0-9])*+)?)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)(?![\w$]))
  | (?P<mark>::|:=|[(),;.:\[\]{}\#])
  | (?P<operator>
        (?!//\*)(?><=>|<->|->>?|=>|[<>!=]=|<>|\|\||//|\*\*|<<|>>|&&|@>|<@|\^@|~~~|!?~~?\*?|[-+*/%<>=!@^&|])(?!--|/\*))
  | (?P<junk>.\w*+)
"""

_RESERVED = words("""
    all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast check
    collate collation column concurrently constraint create cross default deferrable desc describe distinct do else end
    except false fetch for foreign freeze from full glob group having ilike in initially inner intersect into is isnull
    join lambda lateral leading left like limit natural not notnull null offset on only or order outer overlaps pivot
    pivot_longer pivot_wider placing positional primary qualify references returning right select semi show similar some
    summarize symmetric table tablesample then to trailing true union unique unpack unpivot using variadic verbose when
    where window with
""")
_VALUES = "current_date|current_time|current_timestamp|localtime|localtimestamp"
_UNIT = r"(?:year|quarter|month|week|day|hour|minute|second|millisecond|microsecond)s?"
_TYPE = r"date|time|timestamp|timestamptz|(?:timestamp|time) (?:WITH|without) time zone|uuid|json|blob|decimal"
_SAMPLE = r"1(?: %| percent| rows)?"

_RESPELLINGS: respellings.Respellings = (
    # Outside its recursive term, the name of a recursive query still finds the table: WITH RECURSIVE t AS (FROM t)
    (r"WITH (recursive)", ""),
    (rf"FOR {NAME} IN(?! \()", "+"),
    (rf"{_VALUES}|(?:{_TYPE}) '|interval ['1](?: {_UNIT})?", "1"),
    (rf"interval \( (?:(?!interval )\S+ ){{1,9}}?\) ({_UNIT})", "+ 1"),
    (r"extract \( ' FROM", "_ ("),
    (r"\) (filter)(?= \( (?!WHERE))", "+ _"),
    (r"(?:NOT )?IN(?= \[)", "+"),
    (r"escape(?= ')", "+"),
    (r"LIMIT 1 (%|percent)(?= (?:OFFSET|\)|$))", ""),
    # A string may name a table or an alias. As a number it cannot, so such a statement does not parse.
    (r"'|# 1", "1"),
    (rf"(?:SUMMARIZE|DESCRIBE)(?= {NAME})", "SELECT * FROM"),
    (r"SUMMARIZE|DESCRIBE|LAMBDA|(?:ignore|respect) nulls", ""),
    (rf"(?:USING sample|TABLESAMPLE) (?:{_SAMPLE}(?: \( {NAME}(?: , 1)? \))?|(?:{NAME} )?\( {_SAMPLE} \))", ""),
    (r"(?:UNION|ALL) (by name)", ""),
    (r"by (ALL)", "1"),
    (r"(?:SELECT|DISTINCT|[,.]) \* (exclude|replace|rename)", KEEP),
    (r"try_cast(?= \()", "CAST"),
    (r"(?:UNPACK|GLOB)(?= \()", "_"),
    (r"\( (\*)(?= columns)", ""),
    (r"GLOB", "LIKE"),
    (rf"(?:{NAME}|[)\]]) (if)(?= {NAME})", "+"),
    (r"map(?= \{)", ""),
    # sqlglot would not take a name of four parts for a table.
    (r'" \. " \. " (\. "(?: \. ")*+)', ""),
    (r"\{", "_ ("),
    (r"\}", ")"),
    *respellings.POSTGRESQL,
)

DUCKDB = Dialect(
    name="duckdb",
    token=_TOKEN,
    keywords=_RESERVED | words("columns generated map struct try_cast tuple between exists interval position values"),
    reserved=_RESERVED,
    syntax=_RESERVED - words("at by"),
    respellings=_RESPELLINGS,
    nested_comments=True,
    row_values=True,
    dotted_values=True,
    late_binding_ctes=True,
    implicit_columns=words("rowid"),
    query_words=words("from summarize describe pivot unpivot"),
    unread=r"(?:UN)?PIVOT(?! \()|PIVOT_WIDER|PIVOT_LONGER|SHOW|AS '|' '",
    wildcards=r"columns(?= \()|UNPACK|#|(?:UN)?PIVOT|(?<!count )\( \*|\* (?:I?LIKE|NOT|SIMILAR|GLOB|::|!?~\S*)",
    reading_commands=r"show (?:all )?tables|show databases|(?:describe|desc|show) [\w\"]+(?: \. [\w\"]+){0,2}",
    explain_words=words("analyze analyse"),
    # The executor reports every table function as VOLATILE, so that one which is not listed here is denied.
    harmless_functions=words("""
        random uuid uuidv4 uuidv7 gen_random_uuid current_query error stats
        range generate_series unnest repeat repeat_row json_each json_tree pg_timezone_names icu_calendar_names
        duckdb_columns duckdb_constraints duckdb_databases duckdb_dependencies duckdb_functions duckdb_indexes
        duckdb_keywords duckdb_schemas duckdb_sequences duckdb_settings duckdb_tables duckdb_types duckdb_views
        pragma_collations pragma_database_size pragma_platform pragma_show pragma_table_info pragma_version
    """),
    # They read a file, or a table that is named in a value, or the least and greatest values of its columns.
    denied_functions=words("""
        read_* parquet_* sniff_csv glob query query_table histogram histogram_values json_execute_serialized_sql
        json_serialize_plan pragma_storage_info duckdb_table_sample duckdb_secrets getenv
    """),
    system_schemas=words("pg_catalog information_schema"),
    system_prefixes=("duckdb_", "pg_", "pragma_", "sqlite_"),
    protected={"duckdb_logs": Protected("the text of other statements")},
)
