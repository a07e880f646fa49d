"""Checks one claim against the evidence that it cites. Pure."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from assay_orchestrator.checking.attachment import subject_of
from assay_orchestrator.checking.comparisons import as_comparison
from assay_orchestrator.checking.derivation import derive, goes_the_wrong_way
from assay_orchestrator.checking.figures import Figure, figures_in, span
from assay_orchestrator.checking.mentions import Mention, labels_in, mentions_in, strangers_in
from assay_orchestrator.checking.numerals import numerals_in
from assay_orchestrator.checking.premises import Premise, as_premise
from assay_orchestrator.checking.search import Found, Objection, Search, as_rank, in_cells, in_dates
from assay_orchestrator.checking.sheet import Sheet
from assay_orchestrator.checking.tallies import as_row_count, as_total
from assay_orchestrator.checking.words import blank
from assay_proto.v1.report_pb2 import CellReference, Match

MAX_FIGURES = 60
WAYS = (in_dates, in_cells, as_rank, as_row_count, as_total)

_QUOTED = re.compile(r"`([^`]+)`|\"([^\"]+)\"|\u201c([^\u201c\u201d]+)\u201d|(?<!\w)'([^']+)'(?!\w)")
_DENIAL = re.compile(
    r"(?:^|\b(?:are|were|is|was|has|have|had|found|returned) )(no|none|nobody|nothing)\b"
    r"(?! (?:other|more|longer|fewer|less))",
    re.IGNORECASE,
)


def match_claim(
    text: str, sheets: Sequence[Sheet], question: str, premises: Sequence[Premise]
) -> tuple[list[Match], list[str]]:
    """The figures that were found, and what is wrong with each of the others."""
    labels = [labels_in(text, sheet) for sheet in sheets]
    figures = figures_in(blank(text, _names(text, sheets, labels)))
    if len(figures) > MAX_FIGURES:
        return [], [f"The claim has {len(figures)} figures; split it into claims of at most {MAX_FIGURES}."]
    searches = [_searches(text, figures, sheet, named, question) for sheet, named in zip(sheets, labels, strict=True)]

    outcomes: dict[Figure, Found | Objection] = {}
    for at, figure in enumerate(figures):
        if figure.number or re.search(r"\d", figure.text):  # a bare month only names a row
            finds = (find for way in WAYS for each in searches for find in way(each[at]))
            quoted = chain(_in_notes(figure, sheets), _in_wording(figure, sheets))
            outcomes[figure] = _best(chain(as_premise(figure, premises), finds, quoted))
    stated = [(figure, found) for figure, found in outcomes.items() if isinstance(found, Found)]
    given = {cell for _, found in stated if found.value is not None for cell in found.cells}
    for at, figure in enumerate(figures):
        if isinstance(outcome := outcomes.get(figure), Objection):
            # What is plainly a cell, but of the wrong row or sign, is not excused by a chance comparison.
            compared = (find for each in searches if outcome.nearness < 3 for find in as_comparison(each[at], given))
            outcomes[figure] = _best(chain(derive(figure, stated), compared, [outcome]))
    for start, end in pairwise(each for each in stated if each[1].value is not None):
        if goes_the_wrong_way(start, end):
            outcomes[end[0]] = Objection(7, f"lies the other way from {start[0].text} than the claim says")

    matches = [_match(figure.text, found) for figure, found in outcomes.items() if isinstance(found, Found)]
    problems = [_problem(figure, each, sheets) for figure, each in outcomes.items() if isinstance(each, Objection)]
    if not any(found.cells for _, found in stated) and (denial := _DENIAL.search(text)):
        _judge_denial(denial[1], sheets, matches, problems)
    return matches, problems


def _names(text: str, sheets: Sequence[Sheet], labels: Sequence[list[Mention]]) -> list[tuple[int, int]]:
    """Where digits and number words are only part of a name: a label, a filter's value, an evidence's own text."""
    spans, lower = [], text.lower()
    for sheet, mentions in zip(sheets, labels, strict=True):
        for mention in mentions:
            origin = sheet.provenance.columns.get(mention.kind)
            if origin is None or origin.reads_data:
                spans.append((mention.start, mention.end))
        for value in (each.text.strip("%").lower() for each in sheet.provenance.filters):
            if re.match(r"[^\W\d]", value) and not any(figure.periods for figure in figures_in(value)):
                spans += [found.span() for found in re.finditer(rf"\b{re.escape(value)}(?!\w)", lower[: len(text)])]
        for found in _QUOTED.finditer(text):
            quote = found[0][1:-1].lower()
            code = found[1] and re.search(r"[<>=(]", quote) and quote in sheet.artifact.statement.lower()
            if code or (re.search(r"[a-z]{3}", quote) and not sheet.provenance.columns and quote in sheet.all_text):
                spans.append(found.span())
    return spans


def _searches(text: str, figures: list[Figure], sheet: Sheet, labels: list[Mention], question: str) -> list[Search]:
    mentions = mentions_in(text, sheet, labels, figures)
    named = [each for each in figures if each.periods or any(m.start <= each.start < m.end for m in mentions)]
    measures = [each for each in figures if each not in named]
    strangers = strangers_in(text, sheet, labels, question)
    return [
        Search(figure, text.lower(), sheet, mentions, subject_of(figure, text, mentions, measures), strangers, figures)
        for figure in figures
    ]


def _in_notes(figure: Figure, sheets: Sequence[Sheet]) -> Iterable[Found]:
    """Such as the size of a sample."""
    if (number := figure.number) is None:
        return
    low, high = span(figure, number, whole=False)
    notes = (note for sheet in sheets for note in sheet.artifact.result.notes)
    for noted in chain.from_iterable(map(numerals_in, notes)):
        values = (noted.value * noted.unit.worths[0] / worth for worth in number.unit.worths)
        if noted.unit.dimension == number.unit.dimension and any(low <= value <= high for value in values):
            yield Found()


def _in_wording(figure: Figure, sheets: Sequence[Sheet]) -> Iterable[Found]:
    """The 15.4 of "PostgreSQL 15.4", where a cell has it after the same word."""
    if (word := re.search(r"[a-z]{3,} $", figure.before)) and not figure.periods:
        wording = re.compile(rf"\b{re.escape(word[0] + figure.text.lower())}(?![.,]?\w)")
        plain = (sheet for sheet in sheets if sheet.is_query and sheet.labels and not sheet.provenance.columns)
        yield from (Found() for sheet in plain if wording.search(sheet.all_text))


def _best(finds: Iterable[Found | Objection]) -> Found | Objection:
    nearest = Objection(0, "")
    for find in finds:
        if isinstance(find, Found):
            return find
        nearest = find if find.nearness > nearest.nearness else nearest
    return nearest


def _judge_denial(word: str, sheets: Sequence[Sheet], matches: list[Match], problems: list[str]) -> None:
    """ "No orders are late" is a figure only against an empty result or a lone count, as "no" has many other uses."""
    counts = [sheet for sheet in sheets if sheet.size == len(sheet.headings) == 1 and "count" in sheet.statement_words]
    zeros = [sheet for sheet in counts if sheet.text(0, 0) == "0" and not sheet.is_written(0, 0)]
    if zeros or any(not sheet.size and not sheet.truncated and 0 not in sheet.provenance.limits for sheet in sheets):
        matches.append(_match(word, Found(tuple((sheet.name, 0, 0) for sheet in zeros))))
    elif len(counts) == len(sheets):
        problems.append(f'"{word}" needs a count of 0 from the data, which {counts[0].name} does not give.')


def _match(figure: str, found: Found) -> Match:
    cells = (CellReference(evidence=name, row=row, column=column) for name, row, column in found.cells)
    return Match(figure=figure, cells=cells)


def _problem(figure: Figure, objection: Objection, sheets: Sequence[Sheet]) -> str:
    names = " or ".join(sheet.name for sheet in sheets)
    if objection.text:
        return f'"{figure.text}" {objection.text}.'
    if not any(sheet.size for sheet in sheets):
        return f'"{figure.text}" is not in {names}, which has no rows.'
    return f'"{figure.text}" is not in {names}; copy it from a result, or state the two figures it is worked out from.'
