"""How outline.py rewords each dialect for sqlglot, keeping every table and column where it stands.

A pattern runs over `outline.draft`. Its group, or else all of it, gives way to the replacement; KEEP makes keywords of
the words instead. The first to claim a token wins.
"""

NAME = r'(?:[a-z_][\w$]*|")'
KEEP = None

type Respellings = tuple[tuple[str, str | None], ...]

_NAMES = rf"{NAME}(?: , {NAME})*+"
_DOTTED = rf"{NAME}(?: \. {NAME})?"
_SIZE = r"(?: \( 1(?: , 1)? \))?"
_ZONE = r"(?:WITH|without) time zone"
_UNIT = r"(?:year|month|day|hour|minute|second)"
_UNITS = rf"(?: {_UNIT}(?: TO {_UNIT})?)?"
_TYPE = (
    rf"(?:double precision|(?:character|char|bit) varying{_SIZE}|(?:timestamp|time){_SIZE} {_ZONE}"
    rf"|interval{_UNITS}{_SIZE}|{_DOTTED}{_SIZE})"
)
_FRAMES = "rows|range|groups"

STANDARD: Respellings = (
    (r"(?:ORDER|GROUP) (by)", KEEP),
    (r"partition by|WITH recursive", KEEP),
    (r"AS ((?:NOT )?materialized) \(", ""),
    (r"nulls (?:first|last)", ""),
    (rf"\) (over)(?= \(| {NAME})", KEEP),
    (r"\) (filter) \( WHERE", KEEP),
    (
        rf"(?:{_FRAMES})(?= (?:between |BETWEEN )?(?:current row|(?:(?!(?:{_FRAMES}|AND|\)) )\S+ ){{1,4}}"
        r"(?:preceding|following) ))",
        KEEP,
    ),
    (r"exclude (?:current row|GROUP|ties|no others)", ""),
    (r"unbounded (?:preceding|following)|current row|(?:preceding|following)(?= AND| \)| exclude)", KEEP),
    (rf"COLLATE {_DOTTED}", "+ 1"),
)

POSTGRESQL: Respellings = (
    *STANDARD,
    (r"between|exists(?= \( SELECT)|within GROUP|escape(?= ')", KEEP),
    (r"(?:values|substring|trim|overlay|position|xmltable|json_table)(?= \()", KEEP),
    (r"json_object(?= \( \S+ (?:value|:) )", KEEP),
    (rf"xml(?:element|pi) \( (name {NAME}(?: ,)?)", ""),
    (r"rows(?= FROM \()", KEEP),
    (r"TABLE", "SELECT * FROM"),
    (r"SYMMETRIC|ASYMMETRIC|VARIADIC|WITH ordinality|LIMIT ALL|uescape '", ""),
    (r"FETCH (?:first|next)(?: 1)? rows? (?:ONLY|WITH ties)", "LIMIT 1"),
    (r"OFFSET 1 (rows?)", ""),
    (r"by (ALL|DISTINCT)", ""),
    (r"ONLY", ""),
    (rf"TABLESAMPLE {NAME} \( 1(?: [-+*/] 1)*+ \)(?: repeatable \( 1 \))?", ""),
    (rf"USING \( {_NAMES} \) (AS {NAME})", ""),
    (rf"search (?:depth|breadth) first by {_NAMES} set {NAME}", ""),
    (rf"cycle {_NAMES} set {NAME}(?: TO \S+ DEFAULT \S+)? USING {NAME}", ""),
    (rf"extract \( (?:{NAME}|') FROM", "_ ("),
    (r"(?:grouping sets|COLLATION FOR|ANY|SOME|CURRENT_SCHEMA)(?= \()", "_"),
    (r"(?:[-+*/<>=~!@#%^&|`?]+|LIKE|ILIKE) (ALL) \(", "_"),
    (rf"{NAME} (?:=>|:=)", ""),
    (r"IS(?: NOT)? (unknown|document|(?:nfk?[cd] )?normalized|json(?: value| ARRAY| object| scalar)?)", "NULL"),
    (r"SIMILAR TO", "LIKE"),
    (r"at time zone|OVERLAPS", "+"),
    (r"at local", "+ 1"),
    (rf"operator \( (?:{NAME} \. )?[-+*/<>=~!@#%^&|`?]+ \)", "+"),
    (r"USING [<>~]+", ""),
    # Types, then constants that have one.
    (rf":: {_TYPE}(?: \[(?: 1)? \])*+", ":: INT"),
    (rf"AS (double precision|(?:character|char|bit) varying|(?:timestamp|time){_SIZE} {_ZONE})", "INT"),
    (rf"{NAME} (double precision|character varying|(?:timestamp|time) {_ZONE})", "INT"),
    (rf"interval '{_UNITS}|(?:(?:timestamp|time) {_ZONE}|double precision|{_DOTTED}|') '(?: ')*+", "1"),
    # Arrays and subscripts become calls, which sqlglot reads in linear time.
    (r"ARRAY \[ \]|\[ : \]", "+ 1"),
    (r"ARRAY|\[ \]", ""),
    (r"\[", "+ _ ("),
    (r"(?:: )?\]", ")"),
    (r":|(?!(?:[-*=<>]|[<>!]=|<>) )[-+*/<>=~!@#%^&|`?]+", "+"),
)

_OPERAND = r"""(?:[a-z_][\w$]*|["'1)]|NOT|END)"""

SQLITE: Respellings = (
    *STANDARD,
    (rf"{_OPERAND} (glob|regexp|match)(?= {NAME}| ['1(])", "LIKE"),
    (rf"indexed by {NAME}|NOT indexed", ""),
    (r"IS(?: NOT)?(?: DISTINCT FROM)?", "<>"),
    (r"AS (double precision|unsigned big int)", "INT"),
    (r"->>?", "+"),
    (r"current_date|current_time|current_timestamp|true|false", KEEP),
)
