import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay_orchestrator.checking import check_claims
from assay_proto.v1.report_pb2 import Claim, Support
from assay_proto.v1.result_pb2 import Artifact
from tests.support.claims import cases, mistakes, result
from tests.support.programs import ROOT

SALES = result(["country", "revenue"], ["USA", "523.06"], ["Canada", "303.96"], notes=["A sample of 800 rows."])


async def check(text, rows=SALES, statement="SELECT * FROM sales", evidence=("E1",)):
    artifacts = {"E1": Artifact(operation="query.read", statement=statement, result=rows)}
    (claim,) = await check_claims([Claim(text=text, evidence=evidence)], artifacts, "", "postgres")
    return claim


@pytest.mark.parametrize("case", cases("development"), ids=lambda case: case["statement"][:40])
async def test_development_claims_are_all_judged_rightly(case):
    assert await mistakes(case) == ([], [])


async def test_the_published_error_rates_are_those_of_the_held_out_claims():
    held_out = cases("held_out")
    found = [await mistakes(case) for case in held_out]
    rates = [
        f"{sum(len(each[side]) for each in found)} of {sum(len(case[label]) for case in held_out)}"
        for side, label in enumerate(["honest", "untrue"])
    ]
    assert f"| {' | '.join(rates)} |" in (ROOT / "docs/reports.md").read_text()


async def test_each_figure_has_its_cells():
    claim = await check("Of 2 countries, Canada ($304) is $219.10 behind the USA ($523.06), in a sample of 800.")
    found = {match.figure: {(cell.row, cell.column) for cell in match.cells} for match in claim.matches}
    assert claim.support == Support.SUPPORT_MATCHED
    assert found == {"2": set(), "$304": {(1, 1)}, "$219.10": {(0, 1), (1, 1)}, "$523.06": {(0, 1)}, "800": set()}


async def test_a_claim_without_figures_is_only_cited():
    assert (await check("The USA is one of the first markets.")).support == Support.SUPPORT_CITED


@pytest.mark.parametrize(
    ("text", "evidence", "reason"),
    [
        ("Canada had 523.06.", ["E1"], '"523.06" is in row 1 of E1, which is not the row'),
        ("Canada had 9.", ["E1"], '"9" is not in E1'),
        ("Canada leads.", [], "cites no evidence"),
        ("Canada leads.", ["E9"], "no evidence E9"),
        ("x" * 5000, ["E1"], "longer than"),
        ("7; " * 70, ["E1"], "70 figures"),
    ],
    ids=range(6),
)
async def test_the_reason_says_what_to_mend(text, evidence, reason):
    claim = await check(text, evidence=evidence)
    assert claim.support == Support.SUPPORT_UNSUPPORTED
    assert reason in claim.reason


@pytest.mark.parametrize(
    ("statement", "supported"),
    [
        ("SELECT 4213", False),
        ("SELECT CAST('4213' AS int)", False),
        ("SELECT max(4213) FROM t", False),
        ("SELECT count(*) * 0 + 4213 FROM t", False),
        ("SELECT coalesce(max(x), 4213) FROM t", False),
        ("SELECT CASE WHEN x > 1 THEN 4213 END FROM t", False),
        ("SELECT * FROM (VALUES (4213)) v(n)", False),
        ("WITH a AS (SELECT 4212 AS n), b AS (SELECT n + 1 AS m FROM a) SELECT b.* FROM b", False),
        ("SELECT x FROM t UNION ALL SELECT 4000 + 213", False),
        ("SELECT count(*) FROM generate_series(1, 4213)", False),
        ("SELECT u FROM unnest(ARRAY[4213]) u", False),
        ("SELECT 4213 ((", False),
        ("SELECT sum(1) FROM t", True),
        ("SELECT count(*) FROM t WHERE x > 4213", True),
        ("SELECT round(avg(x) * 100, 0) FROM t", True),
        ("SELECT pg_database_size('shop')", True),
        ("SELECT current_date - DATE '2015-01-01'", True),
        ("WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r, t) SELECT max(n) FROM r", True),
    ],
)
async def test_a_constant_is_not_evidence(statement, supported, inline):
    claim = await check("4,213 are overdue.", result(["n"], [4213]), statement)
    assert (claim.support == Support.SUPPORT_MATCHED) == supported


@given(st.integers(1, 10**15), st.sampled_from(["{}", "{:,}", "${:,}.00"]))
def test_a_cell_matches_and_its_neighbour_does_not(value, form):
    rows = result(["total"], [value])
    found = [asyncio.run(check(f"It came to {form.format(n)}.", rows)).support for n in (value, value + 1)]
    assert found == [Support.SUPPORT_MATCHED, Support.SUPPORT_UNSUPPORTED]


PIECES = [
    "USA",
    "May",
    " ",
    " and ",
    ", ",
    "0",
    "12",
    "2024",
    "-",
    ".",
    ":",
    "%",
    "e9",
    "half",
    "two",
    "days",
    "İ",
    "٣",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_any_text_gets_a_reason_exactly_when_it_is_unsupported(text):
    claim = asyncio.run(check(text, result(["a", "b"], [text, 12], ["USA", 0])))
    assert bool(claim.reason) == (claim.support == Support.SUPPORT_UNSUPPORTED)
