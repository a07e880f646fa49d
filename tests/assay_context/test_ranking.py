import pytest

from assay_context.ranking import index
from assay_context.view import Lens, View
from assay_proto.v1.schema_pb2 import Field, Key
from tests.support.contexts import head_of, scene_of, table

NOISE = [table(f"misc{n}", "id name total") for n in range(40)]


def ranked(entities, question, most, **options):
    return [name for _, name in scene_of(entities).view.index().ranker.rank(question, most, **options)]


@pytest.mark.parametrize(
    ("entity", "question"),
    [
        (table("zCategories"), "each category"),
        (table("zorderlines"), "the lines"),
        (table("z", "playlist"), "which play lists?"),
        (table("z", "cust_no"), "customers"),
        (table("z", "warehouse"), "each warehuose"),
        (table("z", comment="Refunds that were paid"), "refund"),
        (table("z", [Field(name="s", enum_labels=["shipped"])]), "what has shipped"),
        (table("z", "année"), "par annee"),
        (table("z", "客户名称"), "有多少客户"),
        (table("z", "Заказ"), "каждый заказ"),
        (table("zoo.z"), "in the zoo"),
        (table("z", "rainfall"), "total rainfall"),
        (table("z", "rainfall"), " ".join(f"w{'x' * n}" for n in range(250)) + " rainfall"),
    ],
)
def test_words_match_as_people_write_them(entity, question):
    assert ranked([*NOISE, entity], question, 1) == [entity.name]


@pytest.mark.parametrize("declared", [True, False])
def test_the_tables_between_come_along(declared):
    def link(name, *targets):
        return table(name, " ".join(["id", *(f"{t}_id>{t}" if declared else f"{t}_id" for t in targets)]))

    chain = [table("alpha", "id painter"), link("xa", "alpha"), link("xb", "xa"), link("xc", "xb")]
    decoys = [table(f"d{n}", f"id {word}_of_the_old_kind") for n, word in enumerate(["painter", "gallery"] * 20)]
    assert {"alpha", "xa", "xb", "xc", "gallery"} <= set(
        ranked([*chain, link("gallery", "xc"), *decoys], "each alpha painter's gallery", 7)
    )


def test_the_users_tables_come_before_an_extensions():
    entities = [*(table(f"stat_orders_{n}", extension="big") for n in range(300)), table("orders"), table("people")]
    assert ranked(entities, "order stats", 2) == ["orders", "people"]
    assert "stat_orders_7" in ranked(entities, "what is in stat_orders_7?", 1)


def test_a_search_gives_only_matches_and_their_neighbours():
    entities = [*NOISE, table("ship", "id owner>firm"), table("firm")]
    assert ranked(entities, "ships", 9, only_matching=True) == ["ship", "firm"]
    assert ranked(entities, "zeppelin", 9, only_matching=True) == []


@pytest.mark.parametrize(
    ("referrer", "targets", "join"),
    [
        ("id customer_id", [table("customers")], "customer_id customers.id"),
        ("id BillingAddressID", [table("Address", "AddressID")], "BillingAddressID Address.AddressID"),
        ("id film_id", [table("film_text", "film_id"), table("film", "film_id")], "film_id film.film_id"),
        ("o_orderkey o_custkey o_sum", [table("customer", "c_custkey c_a c_b")], "o_custkey customer.c_custkey"),
        ("id aid", [table("author", "aid name")], "aid author.aid"),
        ("id pid", [table("paper", "abstract pid"), table("paper_topic", "pid tid")], "pid paper.pid"),
        ("id owner", [table("owner", "n", keys=[Key(fields=["n"], primary=True)])], "owner owner.n"),
        ("id category", [table("category", [Field(name="id", type="integer")])], None),
        ("id name", [table("other", "id name")], None),
        ("id shop_id", [table("away.shop")], None),
        ("id xid", [table("one", "xid"), table("two", "xid")], None),
        ("id shop_id up>z", [table("shop")], None),
    ],
)
def test_joins_are_inferred_from_names(referrer, targets, join):
    joins = scene_of([table("z", referrer), *targets]).view.index().joins["public", "z"]
    inferred = [f"{each.fields[0]} {each.target[1]}.{each.target_fields[0]}" for each in joins if each.inferred]
    assert inferred == ([join] if join else [])


def test_a_later_view_indexes_only_what_changed(monkeypatch):
    before = head_of([*NOISE, table("z")])
    earlier = View(before.snapshot, Lens())
    earlier.index()
    indexed, document = [], index.document
    monkeypatch.setattr(index, "document", lambda entity: indexed.append(entity.name) or document(entity))
    later = View(head_of([*NOISE, table("z", "id cargo")], before).snapshot, Lens(), earlier)
    assert later.index().ranker.rank("cargo", 1) == [("public", "z")]
    assert indexed == ["z"]
