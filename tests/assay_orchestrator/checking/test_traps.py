import pytest

from assay_orchestrator.checking import difference, needs_entities, traps
from assay_proto.v1.result_pb2 import Artifact
from assay_proto.v1.schema_pb2 import Entity, Field, Key
from tests.support.claims import result


def table(name, key, others=""):
    fields = [Field(name=each) for each in f"{key} {others}".split()]
    return Entity(schema="public", name=name, fields=fields, keys=[Key(fields=key.split())])


ENTITIES = [
    table("film", "film_id", "length"),
    table("payment", "id", "film_id amount"),
    table("film_category", "film_id category_id"),
    table("category", "category_id", "name"),
]
THROUGH = "payment p JOIN film_category fc ON fc.film_id = p.film_id"


@pytest.mark.parametrize(
    ("statement", "warned"),
    [
        (f"SELECT sum(amount) FROM {THROUGH}", True),
        (f"SELECT count(*) FROM {THROUGH}", True),
        ("SELECT avg(length) FROM film JOIN payment USING (film_id)", True),
        ("SELECT sum(f.length) FROM film f, payment p WHERE p.film_id = f.film_id", True),
        (f"SELECT count(DISTINCT p.id), sum(DISTINCT amount) FROM {THROUGH}", False),
        (f"SELECT sum(amount) FROM {THROUGH} AND fc.category_id = 3", False),
        (f"SELECT c.name, sum(amount) FROM {THROUGH} JOIN category c USING (category_id) GROUP BY 1", False),
        (f"SELECT sum(amount) FROM {THROUGH} JOIN category c USING (category_id) WHERE c.name = 'Games'", False),
        ("SELECT count(p.id) FROM weeks w LEFT JOIN (payment p JOIN film f ON f.film_id = p.film_id) ON true", False),
        ("SELECT sum(amount), count(*) FROM payment NATURAL JOIN film", False),
        ("SELECT sum(n) FROM film JOIN (SELECT film_id, count(*) n FROM payment GROUP BY 1) p USING (film_id)", False),
        ("SELECT sum(amount) FROM payment JOIN unknown USING (film_id)", False),
        ("SELECT sum(amount) FROM payment JOIN ((", False),
        ("SELECT sum(amount) FROM payment", False),
    ],
)
async def test_a_join_that_repeats_rows(statement, warned, inline):
    artifact = Artifact(operation="query.read", statement=statement, result=result(["n"], [5]))
    assert bool(await traps(artifact, ENTITIES, "postgres")) == warned
    assert needs_entities(statement) or not warned


@pytest.mark.parametrize(
    ("condition", "rows", "warned"),
    [
        ("country = 'US'", [], True),
        ("country IN ('US', 'UK')", [[0]], True),
        ("lower(country) LIKE 'US%'", [[None]], True),
        ("country = 'US'", [[13]], False),
        ("country <> 'US'", [], False),
        ("day = '2024-01-01' AND id = 5", [], False),
    ],
)
async def test_nothing_from_a_guessed_value(condition, rows, warned, inline):
    statement = f"SELECT n FROM t WHERE {condition}"
    warnings = await traps(
        Artifact(operation="query.read", statement=statement, result=result("n", *rows)), [], "sqlite"
    )
    assert ['country "US' in each for each in warnings] == [True] * warned


def test_difference_counts_repeats_and_tells_null_from_empty():
    before = result("a", [1], [1], [None])
    assert not difference(before, result("a", [None], [1], [1])).changed
    found = difference(before, result("a", [1], [""], truncated=True))
    assert found.changed
    assert (found.removed.rows, found.added.rows) == (result("a", [1], [None]).rows, result("a", [""]).rows)
    assert "truncated" in found.removed.notes[0]
