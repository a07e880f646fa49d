"""Applies the rules to the readings. What was not seen, or is not listed, is always said in a caveat."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from assay_orchestrator.checkup.rules import RULES, Row, Rule
from assay_proto.v1.report_pb2 import SEVERITY_INFO, Claim, Report
from assay_proto.v1.result_pb2 import Result


@dataclass(frozen=True)
class Reading:
    kind: str
    evidence: str
    # Absent if the reading could not be taken, and then `problem` says why.
    result: Result | None
    problem: str = ""


def report(readings: Sequence[Reading], kinds_lacking: Sequence[str], entity_noun: str = "table") -> Report:
    """The findings, worst first. `kinds_lacking` are the readings that the engine does not have."""
    taken = {reading.kind: (reading.evidence, reading.result) for reading in readings if reading.result is not None}
    claims: list[Claim] = []
    caveats = list(_limitations(readings, kinds_lacking))
    for rule in RULES:
        if rule.kind in taken:
            evidence, result = taken[rule.kind]
            findings = _findings(rule, evidence, result)
            claims += findings[: rule.most]
            if more := len(findings[rule.most :]):
                count = f"at least {more:,}" if result.truncated else f"{more:,}"
                caveats.append(f"There are more {rule.title} than are listed: {count} more, in {evidence}.")
    claims.sort(key=lambda claim: -claim.severity)

    cited = {claim.evidence[0] for claim in claims}
    judged = {rule.kind for rule in RULES}
    clear = {
        kind: evidence
        for kind, (evidence, result) in taken.items()
        if kind in judged and evidence not in cited and not result.truncated and not result.notes
    }
    if clear:
        text = f"Nothing was found in these readings: {_listed(clear)}."
        claims.append(Claim(text=text, evidence=clear.values(), severity=SEVERITY_INFO))
    if "sizes" in taken:
        evidence, result = taken["sizes"]
        if text := _say([f"The largest {entity_noun} is {{table}}, at {{size}}."], next(_rows(result), {})):
            claims.append(Claim(text=text, evidence=[evidence], severity=SEVERITY_INFO))
    why = "No reading was whole enough" if readings else "This engine has no readings"
    return Report(claims=claims, caveats=caveats, unanswerable="" if claims else f"{why} to judge the database by.")


def _findings(rule: Rule, evidence: str, result: Result) -> list[Claim]:
    findings = [
        Claim(
            text=_say([*rule.sentences, "{caution}"], row),
            evidence=[evidence],
            severity=severity,
            fix=row.get(rule.fix, ""),
        )
        for row in _rows(result)
        if (severity := rule.grade(row))
    ]
    return sorted(findings, key=lambda claim: -claim.severity)


def _rows(result: Result) -> Iterator[Row]:
    names = [column.name for column in result.columns]
    for row in result.rows:
        yield {name: cell.text for name, cell in zip(names, row.cells, strict=True) if cell.HasField("text")}


def _say(sentences: Iterable[str], row: Row) -> str:
    said = []
    for sentence in sentences:
        with suppress(KeyError):
            said.append(sentence.format_map(row))
    return " ".join(said)


def _limitations(readings: Sequence[Reading], kinds_lacking: Sequence[str]) -> Iterator[str]:
    # One missing privilege narrows several readings, and is said once.
    kinds = defaultdict(list)
    for reading in readings:
        if reading.result is None:
            kinds["Not checked", reading.problem or "The reading could not be taken."].append(reading.kind)
            continue
        for note in reading.result.notes:
            kinds["Checked in part", note].append(reading.kind)
        if reading.result.truncated and any(rule.kind == reading.kind for rule in RULES):
            kinds["Checked in part", "Only the first rows, which are the worst, fit the limits."].append(reading.kind)
    if kinds_lacking:
        kinds["Not checked", "This engine has no such readings."] = list(kinds_lacking)
    for (extent, reason), names in kinds.items():
        yield f"{extent}: {_listed(names)}. {reason}"


def _listed(kinds: Iterable[str]) -> str:
    return ", ".join(kinds).replace("_", " ")
