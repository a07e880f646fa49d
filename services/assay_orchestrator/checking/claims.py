"""Checks a report's claims: statements are parsed in a worker process, and the matcher runs in a thread."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from functools import cache

from assay_orchestrator.checking.matcher import match_claim
from assay_orchestrator.checking.premises import Premise, filters_of, premises_of
from assay_orchestrator.checking.sheet import Sheet, is_read
from assay_proto.v1.report_pb2 import Claim, Match, Support
from assay_proto.v1.result_pb2 import Artifact
from assay_runtime.isolation import WorkerDied, parsed
from assay_sql.parsing import Unparsed
from assay_sql.provenance import Origin, Provenance, provenance

PARSE_SECONDS = 5
LONGEST_CLAIM = 4000

_POSITIONS = re.compile(r"\b(?:group|order) by \d+(?: desc)?(?:, ?\d+(?: desc)?)*", re.IGNORECASE)
_LITERAL = re.compile(r"\b\d|'|\$")


async def check_claims(
    claims: Sequence[Claim], artifacts: Mapping[str, Artifact], objective: str, dialect: str
) -> list[Claim]:
    """Copies of the claims with `support`, `matches` and `reason` set. `artifacts` is by evidence id."""
    cited = {name: artifacts[name] for claim in claims for name in claim.evidence if name in artifacts}
    provenances = {name: await provenance_of(artifact, dialect) for name, artifact in cited.items()}
    return await asyncio.to_thread(_check_all, claims, cited, provenances, objective)


async def provenance_of(artifact: Artifact, dialect: str) -> Provenance:
    """Parses only a read that has a literal in it, since any other has no constant, filter value or LIMIT."""
    statement, width = artifact.statement, len(artifact.result.columns)
    if not dialect or not is_read(artifact) or not _LITERAL.search(_POSITIONS.sub("", statement)):
        return Provenance()
    try:
        return await parsed(provenance, statement, dialect, width, cpu_seconds=PARSE_SECONDS)
    except Unparsed, WorkerDied, RecursionError:
        doubt = Origin(reads_data=True, literals=frozenset(re.findall(r"\d+(?:\.\d+)?", statement)))
        return Provenance(columns=dict.fromkeys(range(width), doubt))


def _check_all(
    claims: Sequence[Claim], artifacts: Mapping[str, Artifact], provenances: Mapping[str, Provenance], objective: str
) -> list[Claim]:
    sheets = {name: Sheet(name, artifact, provenances[name]) for name, artifact in artifacts.items()}
    asked = premises_of(objective)

    @cache
    def premises(name: str) -> list[Premise]:
        return list(filters_of(sheets[name]))

    checked = []
    for claim in claims:
        names = list(dict.fromkeys(claim.evidence))
        matches: list[Match] = []
        problems = _flaws(claim, sheets)
        if not problems:
            given = [*asked, *(premise for name in names for premise in premises(name))]
            matches, problems = match_claim(claim.text, [sheets[name] for name in names], objective, given)
        support = (
            Support.SUPPORT_UNSUPPORTED if problems else Support.SUPPORT_MATCHED if matches else Support.SUPPORT_CITED
        )
        copy = Claim()
        copy.CopyFrom(claim)
        copy.support, copy.reason = support, " ".join(dict.fromkeys(problems))
        del copy.matches[:]
        copy.matches.extend(matches)
        checked.append(copy)
    return checked


def _flaws(claim: Claim, sheets: Mapping[str, Sheet]) -> list[str]:
    """What keeps a claim from being checked at all."""
    if not claim.evidence:
        return ["The claim cites no evidence; give the id of the result that it rests on."]
    if len(claim.text) > LONGEST_CLAIM:
        return [f"The claim is longer than {LONGEST_CLAIM:,} characters; split it."]
    return [f"There is no evidence {name} in this run." for name in claim.evidence if name not in sheets]
