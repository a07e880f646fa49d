"""SQLite's SQL."""

from assay_sql.dialects import respellings
from assay_sql.dialects.dialect import Dialect, Protected, words

_LETTER = r"A-Za-z_\x80-\U0010ffff"
# A parameter followed by ( or :: would swallow quotes, as in $a('), so it is junk here.
_TOKEN = rf"""
    (?P<space>[ \t\n\r\f\ufeff]++)
  | (?P<comment>--[^\n]*+|/\*.*?(?:\*/|\Z))
  | (?P<string>[xX]'[^']*+'|'(?:[^']++|'')*+')
  | (?P<quoted>"(?:[^"]++|"")*+"|`(?:[^`]++|``)*+`|\[[^\]]*+\])
  | (?P<unclosed>['"`\[].*)
  | (?P<word>[{_LETTER}][{_LETTER}0-9$]*+)
  | (?P<parameter>\?[0-9]*+|[$@:][{_LETTER}0-9$]++(?![(:]))
  | (?P<number>
        (?>0[xX][0-9a-fA-F_]++|(?:[0-9][0-9_]*+(?:\.[0-9_]*+)?|\.[0-9][0-9_]*+)(?:[eE][-+]?[0-9]++)?)(?![{_LETTER}$]))
  | (?P<mark>[(),;.])
  | (?P<operator>->>|->|\|\||<<|>>|<=|>=|<>|!=|==|[-+*/%<>=&|~])
  | (?P<junk>.[{_LETTER}0-9]*+)
"""

_RESERVED = words("""
    add all alter and as autoincrement between case check collate commit constraint create default deferrable delete
    distinct drop else escape except exists foreign from group having in index insert intersect into is isnull join
    limit not nothing notnull null on or order primary references returning select set table then to transaction union
    unique update using values when where
""")
_JOINS = words("cross full inner left natural outer right")
_OTHER_KEYWORDS = words("""
    abort action after always analyze asc attach before begin by cascade cast column conflict current current_date
    current_time current_timestamp database deferred desc detach do each end exclude exclusive explain fail filter first
    following for generated glob groups if ignore immediate indexed initially instead key last like match materialized
    no nulls of offset others over partition plan pragma preceding query raise range recursive regexp reindex release
    rename replace restrict rollback row rows savepoint temp temporary ties trigger unbounded vacuum view virtual window
    with without
""")

_PAGES = Protected("the raw pages of every table")
_SAMPLES = Protected("values sampled from tables")

SQLITE = Dialect(
    name="sqlite",
    token=_TOKEN,
    keywords=_RESERVED | _JOINS | _OTHER_KEYWORDS,
    reserved=_RESERVED,
    syntax=_RESERVED | _JOINS | words("asc desc end cast like offset window with"),
    respellings=respellings.SQLITE,
    strings_as_names=True,
    callable_tables=True,
    late_binding_ctes=True,
    implicit_columns=words("rowid oid _rowid_"),
    explain_words=words("query plan"),
    bare_pragmas=words("""
        application_id auto_vacuum automatic_index busy_timeout cache_size cache_spill collation_list compile_options
        data_version database_list encoding foreign_keys freelist_count function_list journal_mode journal_size_limit
        locking_mode max_page_count mmap_size module_list page_count page_size pragma_list query_only
        recursive_triggers schema_version secure_delete synchronous temp_store user_version wal_autocheckpoint
    """),
    pragmas=words("""
        table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list foreign_key_check
        integrity_check quick_check
    """),
    denied_functions=words("load_extension fts3_tokenizer optimize pragma_optimize readfile writefile edit sqlite_log"),
    system_prefixes=("sqlite_", "pragma_", "dbstat"),
    protected={
        "sqlite_dbpage": _PAGES,
        "sqlite_dbdata": _PAGES,
        "sqlite_stat3": _SAMPLES,
        "sqlite_stat4": _SAMPLES,
        "sqlite_stmt": Protected("the text of other statements"),
        "pragma_optimize": Protected("a command that writes statistics"),
    },
)
