"""Evidence and claims as rows of data. `python -m tests.support.claims` prints the corpus's error rates."""

import asyncio

import yaml

from assay_orchestrator.checking import check_claims
from assay_proto.v1.report_pb2 import Claim, Support
from assay_proto.v1.result_pb2 import Artifact, Cell, Column, Result, Row
from tests.support.programs import ROOT

CORPUS = ROOT / "tests/assay_orchestrator/checking/corpus"


def result(columns, *rows, **fields):
    cells = ([Cell(text=None if value is None else str(value)) for value in row] for row in rows)
    return Result(columns=[Column(name=name) for name in columns], rows=[Row(cells=row) for row in cells], **fields)


def cases(part):
    return yaml.safe_load((CORPUS / f"{part}.yaml").read_text())


async def mistakes(case):
    """The honest claims that were refused, each with its reason, and the false ones that were let through."""
    columns, *rows = (line.split("|") for line in case["rows"])
    rows += [range(at, at + len(columns)) for at in range(1, case.get("numbered", 0) + 1)]
    evidence = Artifact(
        operation=case.get("operation", "query.read"),
        statement=case["statement"],
        result=result(columns, *rows, truncated=case.get("truncated", False)),
    )
    claims = [Claim(text=text, evidence=["E1"]) for text in case["honest"] + case["untrue"]]
    checked = await check_claims(claims, {"E1": evidence}, case.get("question", ""), "postgres")
    honest, untrue = checked[: len(case["honest"])], checked[len(case["honest"]) :]
    refused = [f"{claim.text} -> {claim.reason}" for claim in honest if claim.support == Support.SUPPORT_UNSUPPORTED]
    return refused, [claim.text for claim in untrue if claim.support != Support.SUPPORT_UNSUPPORTED]


async def main():
    for part in sorted(path.stem for path in CORPUS.glob("*.yaml")):
        found = [await mistakes(case) for case in cases(part)]
        for side, (label, verb) in enumerate([("honest", "refused"), ("untrue", "let through")]):
            wrong = [text for each in found for text in each[side]]
            total = sum(len(case[label]) for case in cases(part))
            print(f"{part}: {len(wrong)} of {total} {label} claims {verb}", *wrong, sep="\n  ")


if __name__ == "__main__":
    asyncio.run(main())
