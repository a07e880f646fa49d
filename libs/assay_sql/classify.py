"""Whether a text is exactly one read. What is not known to be one is denied. Isolate the caller."""

import hashlib
import re
from collections.abc import Sequence
from itertools import accumulate

from sqlglot import exp

from assay_proto.v1 import result_pb2
from assay_sql.dialects import DIALECTS, Dialect
from assay_sql.dialects.dialect import words
from assay_sql.dialects.respellings import NAME
from assay_sql.outline import Outline, draft, outline
from assay_sql.references import Denied, Malformed
from assay_sql.tokens import Kind, Token, tokenize

MAX_NESTING = 100

_QUERIES = words("select with values table (")
_COMMANDS = words("""
    abort alter analyse analyze attach begin call checkpoint close cluster comment commit copy create deallocate declare
    delete detach discard do drop end execute explain fetch grant import insert listen load lock merge move notify
    pragma prepare reassign refresh reindex release replace reset revoke rollback savepoint security set start truncate
    unlisten update vacuum
    change check checksum flush handler install kill optimize purge rename repair shutdown stop uninstall unlock use xa
    export force
""")
_SHOWS = (
    "SHOW may list only TABLES, DATABASES, COLUMNS, INDEX, TABLE STATUS, CREATE TABLE, CREATE VIEW, STATUS, VARIABLES, "
    "ENGINES, COLLATION and CHARSET, with no function or subquery. The monitoring readings give sessions and locks."
)
_WRITE = re.compile(
    r" (INTO|FOR (?:update|share|no key update|key share)|UPDATE|DELETE) "
    rf"| [()] (delete) FROM | [()] (update) (?:(?:{NAME}|ONLY|AS|[.*]) ){{1,8}}set "
)
_INDEX = re.compile(
    rf"CREATE (?:UNIQUE )?(?:index|INDEX) (?:CONCURRENTLY )?(?:if NOT (?:exists|EXISTS) )?(?:{NAME} )?ON (?:ONLY )?"
    rf"(?P<table>{NAME}(?: \. {NAME})?) (?:USING {NAME} )?\( (?!.*\b(?:SELECT|TABLE)\b).*\)"
)


def classify(statement: str, dialect: str) -> Outline:
    """The outline of a read. Raises Denied or Malformed for anything else."""
    rules = DIALECTS[dialect]
    tokens = _one_statement(statement, rules)
    if re.fullmatch(rules.reading_commands, " ".join(_plain_key(token) for token in tokens)):
        return Outline(tokens, exp.Select())
    tokens = _explained(tokens, rules)
    verb = next((token for token in tokens if token.text != "("), tokens[0])
    if (tokens[0].key == "show" and rules.setting_function) or _is_reading_pragma(tokens, rules):
        return Outline(tokens, exp.Select())
    if verb.key == "show" and rules.variables:
        raise Denied(result_pb2.DENIAL_REASON_PROTECTED_CATALOG, _SHOWS)
    if verb.key in _COMMANDS:
        raise _not_a_read("This PRAGMA" if verb.key == "pragma" else verb.key.upper())
    if verb.key not in _QUERIES | rules.query_words:
        raise Malformed(f'syntax error at or near "{verb.text[:40]}"')
    text = f" {' '.join(draft(tokens, rules))} "
    for effect in (name for pattern, name in rules.effects if re.search(f" (?:{pattern}) ", text)):
        raise _not_a_read(effect)
    if write := _WRITE.search(text):
        raise _not_a_read(write[write.lastindex or 0].upper().replace("INTO", "A statement with INTO"))
    if unread := re.search(f" ({rules.unread}) ", text):
        at = text.count(" ", 0, unread.start())
        message = f'The gate does not read the syntax at "{tokens[at].text[:40]}". Say it in standard SQL.'
        raise Denied(result_pb2.DENIAL_REASON_NOT_UNDERSTOOD, message)
    read = outline(tokens, rules)
    bodies = [read.tree, *(cte.this for cte in read.tree.find_all(exp.CTE))]
    if not all(isinstance(body, exp.Query | exp.Values) for body in bodies) or read.tree.find(exp.Command, exp.Lock):
        raise Denied(result_pb2.DENIAL_REASON_NOT_UNDERSTOOD, "The gate cannot tell that this statement only reads.")
    if rules.aliases_keep_case:
        _check_spelling(read)
    return read


def classify_index(statement: str, dialect: str) -> Outline:
    """One plain CREATE INDEX, as a read of its table in which every later name is a stray."""
    rules = DIALECTS[dialect]
    tokens = _one_statement(statement, rules)
    text = " ".join(draft(tokens, rules))
    if not (match := _INDEX.match(text)):
        raise Denied(result_pb2.DENIAL_REASON_NOT_A_READ, "Only a plain CREATE INDEX is allowed as a hypothetical one.")
    first, last = (text.count(" ", 0, edge) for edge in match.span("table"))
    table = exp.table_(tokens[last].name, tokens[first].name if first < last else None)
    strays = frozenset(at for at in range(last + 1, len(tokens)) if tokens[at].name)
    return Outline(tokens, exp.Select().from_(table), strays)


def fingerprint(statement: str, dialect: str) -> str:
    """The same for texts that differ only in spacing, comments, the case of unquoted words, or a closing semicolon."""
    keys = [token.key for token in tokenize(statement, DIALECTS[dialect]) if token.text != ";"]
    return hashlib.sha256(repr(keys).encode()).hexdigest()


def _one_statement(statement: str, dialect: Dialect) -> list[Token]:
    if "\0" in statement:  # drivers and engines stop reading there
        raise Denied(result_pb2.DENIAL_REASON_NOT_UNDERSTOOD, "The gate admits no statement with a NUL character.")
    tokens = tokenize(statement, dialect)
    while tokens and tokens[-1].text == ";":
        tokens.pop()
    if not tokens:
        raise Malformed("The statement is empty.")
    if any(token.text == ";" for token in tokens):
        raise Denied(result_pb2.DENIAL_REASON_MULTIPLE_STATEMENTS, "Only one statement is allowed in a call.")
    for before, token in zip([tokens[0], *tokens], tokens, strict=False):
        if token.kind in (Kind.UNCLOSED, Kind.JUNK):
            problem = "unterminated quote or comment" if token.kind is Kind.UNCLOSED else "syntax error"
            raise Malformed(f'{problem} at or near "{token.text[:40]}"')
        if token.kind is Kind.DIRECTIVE:
            raise _not_a_read("A comment that the server runs, or a hint that is not plain or changes a limit,")
        if token.key == "uescape" and before.kind is Kind.QUOTED:
            raise Denied(result_pb2.DENIAL_REASON_NOT_UNDERSTOOD, "The gate does not read names that use UESCAPE.")
    if max(accumulate((token.text in "([") - (token.text in ")]") for token in tokens)) > MAX_NESTING:
        raise Denied(result_pb2.DENIAL_REASON_TOO_LARGE, f"Brackets may nest at most {MAX_NESTING} deep.")
    return tokens


def _explained(tokens: list[Token], dialect: Dialect) -> list[Token]:
    """The statement after any EXPLAIN and its options."""
    keys = [token.key for token in tokens]
    if keys[0] not in dialect.explain_verbs:
        return tokens
    start = 1
    if keys[1:2] == ["("] and ")" in keys and keys[2] not in _QUERIES | dialect.query_words:
        start = keys.index(")") + 1
    while start < len(keys) and keys[start] in dialect.explain_words:
        start += 1
    if start == len(keys):
        raise Malformed("syntax error at end of input")
    return tokens[start:]


def _plain_key(token: Token) -> str:
    return {Kind.STRING: "'", Kind.QUOTED: '"'}.get(token.kind, token.key)


def _check_spelling(read: Outline) -> None:
    """Folded, two names that the engine tells apart would pass for one, and one table for another."""
    with_names = {cte.alias for cte in read.tree.find_all(exp.CTE)}
    spellings: dict[str, str] = {}
    for node in read.tree.find_all(exp.Table, exp.TableAlias):
        if node.alias and node.name not in with_names:
            continue  # FROM Album album
        if isinstance(node.this, exp.Identifier) and "token" in node.this.meta:
            spelling = read.tokens[node.this.meta["token"]].text.strip("`")
            if (other := spellings.setdefault(node.name, spelling)) != spelling:
                raise Malformed(
                    f"{other[:64]} and {spelling[:64]} differ only in case. Spell them alike, or rename one."
                )


def _is_reading_pragma(tokens: Sequence[Token], dialect: Dialect) -> bool:
    if tokens[0].key != "pragma" or len(tokens) < 2:
        return False
    name, *argument = tokens[3:] if len(tokens) > 3 and tokens[2].text == "." else tokens[1:]
    return name.name in dialect.pragmas or (name.name in dialect.bare_pragmas and not argument)


def _not_a_read(what: str) -> Denied:
    return Denied(result_pb2.DENIAL_REASON_NOT_A_READ, f"{what} is not allowed: this connection only reads.")
