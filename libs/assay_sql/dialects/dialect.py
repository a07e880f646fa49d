"""What the pure functions need to know of an engine's SQL. The defaults admit the least."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from assay_sql.dialects.respellings import Respellings


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True)
class Protected:
    """A built-in relation that gives away secrets."""

    # Completes "It holds ...".
    holds: str
    # The columns that do. With none, all of it is protected.
    columns: frozenset[str] = frozenset()
    # A column that names the table or the setting that each row is about, and so can pick harmless rows.
    table_key: str = ""
    setting_key: str = ""
    # Protected only while some setting holds a secret.
    settings: bool = False


@dataclass(frozen=True)
class Dialect:
    # sqlglot's name for it.
    name: str
    # A verbose pattern for one token, exactly as the engine reads it. The groups are named for tokens.Kind.
    token: str
    # Words that a name must be quoted to use.
    keywords: frozenset[str]
    # Those of them that are never a table or a column unless quoted.
    reserved: frozenset[str]
    # Words that mean something in a query, and are left for sqlglot to read. Any other word is a name.
    syntax: frozenset[str]
    # What stands in for syntax that sqlglot lacks or misreads.
    respellings: Respellings = ()
    # The sqlglot dialect that parses the respelt outline, where it is not this one.
    grammar: str = ""

    quote: str = '"'
    nested_comments: bool = False
    quoted_names_keep_case: bool = False
    # `pässword` may find the column password.
    folds_accents: bool = False
    # WITH Users AS (...) SELECT * FROM users may read the table, though names are otherwise folded.
    aliases_keep_case: bool = False
    # Longer names are cut to this.
    name_bytes: int | None = None
    # SELECT 'u'.'x' FROM 'users' 'u'
    strings_as_names: bool = False
    # SELECT u FROM users u, and u.f for f(u).
    row_values: bool = False
    # secret.field, secret.upper() and main.users: any part of a dotted name may be a column, or a whole row.
    dotted_values: bool = False
    # FROM docs('text') reads the table docs.
    callable_tables: bool = False
    # WITH c AS (SELECT x) SELECT (SELECT * FROM c) FROM t reads t.x.
    late_binding_ctes: bool = False
    # Columns that every table has, and no catalog lists.
    implicit_columns: frozenset[str] = frozenset()

    # Further words that a query may start with.
    query_words: frozenset[str] = frozenset()
    # Patterns, over `outline.draft`, for what the gate cannot follow, and for what takes columns without naming them.
    unread: str = "(?!)"
    wildcards: str = "(?!)"

    explain_verbs: frozenset[str] = frozenset({"explain"})
    # Words that may stand between EXPLAIN and its statement.
    explain_words: frozenset[str] = frozenset()
    # A pattern, over the tokens' keys, for commands that only read and hold no query.
    reading_commands: str = "(?!)"
    # Patterns, over `outline.draft`, for what has effects inside a query, each with a name for it.
    effects: tuple[tuple[str, str], ...] = ()
    # Settings are read as @@name, and by SHOW VARIABLES.
    variables: bool = False
    # The function that reads a setting by name. An engine that has one has SHOW too.
    setting_function: str = ""
    secret_settings: frozenset[str] = frozenset()
    # Pragmas that read when they have no argument, and those that read whatever their argument.
    bare_pragmas: frozenset[str] = frozenset()
    pragmas: frozenset[str] = frozenset()

    # Exceptions, each way, to what the catalog says of a function. `*` is a wildcard.
    harmless_functions: frozenset[str] = frozenset()
    denied_functions: frozenset[str] = frozenset()

    system_schemas: frozenset[str] = frozenset()
    system_prefixes: tuple[str, ...] = ()
    # By name in any schema, or as schema.name.
    protected: Mapping[str, Protected] = field(default_factory=dict)
    protected_schemas: Mapping[str, Protected] = field(default_factory=dict)
