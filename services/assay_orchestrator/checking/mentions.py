"""Finds where a claim names rows of its evidence: by a label, a date or an id."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from assay_orchestrator.checking.figures import Figure
from assay_orchestrator.checking.sheet import LONGEST_LABEL, Series, Sheet
from assay_orchestrator.checking.units import PLAIN
from assay_orchestrator.checking.words import FUNCTION_WORDS, label_words, stem, stems, vocabulary

YEAR, DATE = -1, -2


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    kind: int  # the column that holds the name, YEAR or DATE
    rows: frozenset[int]


_CAPITALISED = re.compile(r"\b[^\W\d_a-z][^\W_]*+(?: [^\W\d_a-z][^\W_]*+)*")
# A claim may spell out a code such as `JP` or `Mon`.
_SPELT_OUT = re.compile(r"[^\W\d_a-z].{3}")
_IDENTIFIER = re.compile(r"\b[a-z]++(?:_[a-z\d]++)+")
_SUBJECT = re.compile(r"['\u2019]s\b| (?:has|had|is|was|leads|led|spent|made|ranks|tops|comes|came|brought|\w+ed)\b")
_COMMON = FUNCTION_WORDS | vocabulary(
    """revenue sale total average spend spending growth volume overall none nothing everything one top peak price cost
    usage demand profit activity number count value share rate usd eur gbp utc am pm id sql postgresql sqlite kb mb gb
    january february march april may june july august september october november december yoy mom ytd q1 q2 q3 q4"""
)
_NEXT = re.compile(r"(?:,? and|,| or) (\w+)(?![.,]?\d|%)\b")
_THROUGH = re.compile(r" ?[-\u2013] ?| (?:to|through|until) ")


def labels_in(text: str, sheet: Sheet) -> list[Mention]:
    """The longest label at each place, and then names given in part or by their initials."""
    words = label_words(text)
    keys = tuple(stem(word[0]) for word in words)
    mentions: list[Mention] = []
    at = 0
    while at < len(words):
        longest = min(LONGEST_LABEL, len(words) - at) if keys[at] in sheet.label_parts else 0
        length = next((n for n in range(longest, 0, -1) if keys[at : at + n] in sheet.labels), 0)
        if length:
            label, start, end = sheet.labels[keys[at : at + length]], words[at].start(), words[at + length - 1].end()
            ambiguous = length == 1 and (len(keys[at]) <= 2 or keys[at] in FUNCTION_WORDS)
            if not ambiguous or (text.startswith(label.text, start) and not label.text.islower() and end > 1):
                mentions.append(Mention(start, end, label.column, frozenset(label.rows)))
                mentions += _siblings(text, end, keys[at : at + length - 1], sheet)
        at += length or 1
    identifiers = (each for each in _IDENTIFIER.finditer(text) if _is_free(each.start(), each.end(), mentions))
    for start, name in [*_other_names(text, mentions), *((each.start(), each[0]) for each in identifiers)]:
        if labels := [sheet.labels[key] for key in _short_for(name, sheet)]:
            rows = frozenset(row for label in labels for row in label.rows)
            mentions.append(Mention(start, start + len(name), labels[0].column, rows))
    return mentions


def strangers_in(text: str, sheet: Sheet, labels: Sequence[Mention], question: str) -> list[str]:
    """Names that no row has, where rows have names: "Germany" in a claim that cites only the USA and Canada."""
    if not sheet.is_query or not any(_SPELT_OUT.match(label.text) for label in sheet.labels.values()):
        return []
    known = sheet.statement_words.union(*sheet.headings, stems(" ".join(re.findall(r"\b[a-z]+", question))))
    strangers = []
    for start, name in _other_names(text, labels):
        opens = not text[:start].strip() or text[:start].rstrip().endswith((".", ":"))
        if not known.issuperset(stems(name)) and (not opens or " " in name or _SUBJECT.match(text, start + len(name))):
            strangers.append(name)
    return strangers


def mentions_in(text: str, sheet: Sheet, labels: Sequence[Mention], figures: Sequence[Figure]) -> list[Mention]:
    """In order, with "Mary" and "Smith" as one, and "January to March" as every row from one to the other."""
    named = [mention for figure in figures if (mention := _by_figure(figure, sheet))]
    merged: list[Mention] = []
    for mention in sorted([*labels, *named], key=lambda each: each.start):
        last = merged[-1] if merged else None
        gap = text[last.end : mention.start] if last else ""
        if last and gap == " " and min(last.kind, mention.kind) >= 0 and last.rows & mention.rows:
            merged[-1] = replace(last, end=mention.end, rows=last.rows & mention.rows)
        elif last and last.kind == mention.kind < 0 and _is_range(text, last, gap) and last.rows and mention.rows:
            rows = last.rows | mention.rows
            merged[-1] = replace(last, end=mention.end, rows=frozenset(range(min(rows), max(rows) + 1)))
        else:
            merged.append(mention)
    return merged


def is_key(figure: Figure, series: Series, sheet: Sheet) -> bool:
    """Whether a figure is used as the name of a row, as in "customer 148"."""
    number = figure.number
    if number is None or number.unit != PLAIN or number.money or series.embedded:
        return False
    if not series.identifies:  # a number that the rows are grouped by: "floor 3", "5-star"
        grouped = series.column == 0 and series.whole and len(sheet.headings) > 1
        return grouped and (figure.title in series.words or (sheet.size > 1 and figure.nouns >= set(series.words)))
    if series.words[-1] == "code":  # a kind of row, which is named anywhere: "404 responses"
        return True
    if (title := figure.title) in FUNCTION_WORDS:
        return False
    bare = len(series.words) == 1 and title in sheet.statement_words  # `id`, of a table that the claim names
    # A long number with no separator, after a noun, is written as an id is: "session 30412".
    bare = bare or (bool(title) and len(figure.text) > 3 and figure.text.isdigit() and not figure.nouns)
    return bare or title in (*series.words, "#") or bool(re.search(r"(?:#|\bids?:? )$", figure.before))


def dated_cells(figure: Figure, sheet: Sheet) -> list[tuple[int, int]]:
    dates = sheet.dates.items()
    return [cell for period in figure.periods for date, cells in dates if period.holds(date) for cell in cells]


def _siblings(text: str, at: int, shared: tuple[str, ...], sheet: Sheet) -> Iterator[Mention]:
    """The `Line 2` of "Lines 1 and 2"."""
    while shared and (found := _NEXT.match(text, at)) and (label := sheet.labels.get((*shared, stem(found[1])))):
        at = found.end()
        yield Mention(found.start(1), at, label.column, frozenset(label.rows))


def _by_figure(figure: Figure, sheet: Sheet) -> Mention | None:
    for series in sheet.series:
        key = figure.number if is_key(figure, series, sheet) else None
        if key and (rows := frozenset(row for _, row in series.between(key.value, key.value))):
            return Mention(figure.start, figure.end, series.column, rows)
    rows = frozenset(row for row, _ in dated_cells(figure, sheet))
    # A month that no row has still says which row is meant.
    absent = figure.number is None and not re.search(r"\d", figure.text) and any(date.month for date in sheet.dates)
    return Mention(figure.start, figure.end, YEAR if figure.number else DATE, rows) if rows or absent else None


def _is_range(text: str, first: Mention, gap: str) -> bool:
    return not gap or bool(_THROUGH.fullmatch(gap)) or (gap == " and " and text.endswith("etween ", 0, first.start))


def _other_names(text: str, mentions: Sequence[Mention]) -> Iterator[tuple[int, str]]:
    for found in _CAPITALISED.finditer(text):
        words = found[0].split()
        while words and (stem(words[0]) in _COMMON or words[0].lower() in _COMMON):
            words.pop(0)
        name = " ".join(words)
        start = found.end() - len(name)
        if len(name) > 1 and name[0].isupper() and _is_free(start, found.end(), mentions):
            yield start, name


def _is_free(start: int, end: int, mentions: Sequence[Mention]) -> bool:
    return not any(each.start < end and start < each.end for each in mentions)


def _short_for(name: str, sheet: Sheet) -> list[tuple[str, ...]]:
    """The labels that a name could mean: "Holy" for `Helena Holý`, "UK" for `United Kingdom`, "US" for `USA`."""
    words = stems(name)
    if not words or sheet.statement_words.issuperset(words):
        return []
    initials = name.lower() if name.isupper() and len(words) == 1 else "".join(word[:1] for word in words)
    parts = [key for key in sheet.label_parts.get(words[0], ()) if set(words) <= set(key) or words[0] == initials]
    if parts or len(initials) < 2:
        return parts or [key for key in [(words[0][:3],)] if key in sheet.labels]
    codes = ((key, label.text) for key, label in sheet.labels.items() if label.text.isupper())
    return [key for key, code in codes if len(code) <= len(initials) + 1 and code.lower().startswith(initials)]
