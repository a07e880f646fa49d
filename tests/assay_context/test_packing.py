import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay_context.packing import pack
from assay_context.tokens import estimate
from assay_proto.v1.connection_pb2 import Traits
from assay_proto.v1.schema_pb2 import Entity, Field, Key, Server
from tests.support.contexts import TRAITS, scene_of, table


def packed(scene, question="", tokens=4000, most=15):
    return pack(scene, question, scene.view.index().ranker.rank(question, most), tokens)


def test_a_pack_holds_what_a_statement_needs():
    order = table("Order", "id user_id>user a b", estimated_rows=0, keys=[Key(fields=["id"], primary=True)])
    order.fields.add(name="state", type="state[]", enum_labels=["new", "won't"])
    order.fields.add(name="Paid At", type="timestamp with time zone", comment="In\nUTC")
    order.fields.add(name="net_total", type="character varying(9)", comment="Net total")
    order.foreign_keys.add(fields=["a", "b"], target_schema="old", target_name="site", target_fields=["y", "x"])
    site = table(
        "old.site", "x y", keys=[Key(fields=["y", "x"], primary=True)], partition_key="LIST (x)", partition_count=9
    )
    view = Entity(schema="public", name="site", kind="ENTITY_KIND_MATERIALIZED_VIEW", note="Not readable.")
    assert packed(
        scene_of([order, table("user", comment="Buyers"), site, view, table("far")]), "orders by site", most=4
    ).text == (
        "4 of 5 tables, best first; 1 left out.\n"
        "\"Order\" (~0 rows): id text PK, user_id text -> \"user\".id, a text, b text, state enum('new','won''t')[],"
        ' "Paid At" timestamptz /* In UTC */, net_total varchar(9)\n'
        "  joins: (a, b) -> old.site(y, x)\n"
        "old.site (partitioned by LIST (x), 9 partitions): x text, y text\n"
        "  PK: (y, x)\n"
        '"user" /* Buyers */: id text\n'
        "public.site (materialized view):\n"
        "  note: Not readable.\n"
        "Left out: far\n"
    )


def test_an_arrow_names_its_column_only_where_it_differs_and_none_is_lost():
    scene = scene_of([table("a"), table("b"), table("c", "id>a")])
    assert "c: id text -> a\n" in packed(scene).text
    both = table("c", "id>a")
    both.foreign_keys.add(fields=["id"], target_schema="public", target_name="b", target_fields=["id"])
    assert "c: id text -> b\n  joins: id -> a.id\n" in packed(scene_of([table("a"), table("b"), both])).text


@pytest.mark.parametrize(
    ("columns", "traits", "server", "heading"),
    [
        ("id up>a", TRAITS, Server(), "1 table."),
        ("id", TRAITS, Server(), "1 table. This schema declares no foreign keys."),
        ("id up>unreadable", TRAITS, Server(), "1 table. No foreign keys are visible to this role."),
        ("id", TRAITS, Server(withholds_foreign_keys=True), "1 table. No foreign keys are visible to this role."),
        ("id", Traits(entity_noun="collection"), Server(), "1 collection. This engine has no foreign keys."),
    ],
)
def test_three_statements_about_foreign_keys(columns, traits, server, heading):
    assert packed(scene_of([table("a", columns)], traits, server)).text.splitlines()[0] == heading


def test_derived_groupings_say_so():
    scene = scene_of(
        [Entity(name=f"user{n}:*") for n in range(17)], Traits(entity_noun="key pattern", derived_entities=True)
    )
    heading, first, *_ = packed(scene, "user7").text.splitlines()
    assert heading.startswith("15 of 17 key patterns")
    assert "groupings derived from a bounded scan, not keys" in heading
    assert first == "user7:*:"


def test_a_very_wide_table_keeps_its_key_and_what_was_asked_and_leaves_room():
    columns = [Field(name=f"reading_{n}", type="numeric", comment="A long and winding remark") for n in range(1500)]
    columns += [Field(name="humidity", type="real", comment="Relative"), Field(name="serial", type="int")]
    columns += [Field(name="place", type="e", enum_labels=[*(f"town{n}" for n in range(900)), "Oslo"])]
    wide = table("sensor", [*columns, "site>mast"], keys=[Key(fields=["serial"], primary=True)])
    text, names = packed(scene_of([wide, table("mast", "id height")]), "sensor humidity in Oslo", tokens=600)
    assert len(names) == 2
    assert 500 < estimate(text) <= 600
    for words in (
        "humidity real /* Relative */",
        "serial int PK",
        "site text -> mast.id",
        "enum('Oslo',",
        "877 more)",
        "more columns",
        "height",
    ):
        assert words in text


def test_a_small_budget_shows_fewer_entities():
    scene = scene_of([table(f"t{n}", " ".join(f"c{k}" for k in range(30))) for n in range(20)])
    assert [len(packed(scene, "t7", tokens).names) for tokens in (5, 100, 300, 4000)] == [0, 1, 4, 15]


texts = st.text(st.characters(codec="utf-8"), max_size=12) | st.sampled_from(
    ["a\nb: c", "x */ y", "\u2028", "id", "a  1"]
)
fields = st.builds(Field, name=texts, type=texts, comment=texts, enum_labels=st.lists(texts, max_size=2))
entities = st.builds(Entity, name=texts, comment=texts, note=texts, fields=st.lists(fields, max_size=12))


@settings(max_examples=150)
@given(st.lists(entities, max_size=5, unique_by=lambda entity: entity.name), texts, st.integers(1, 500))
def test_any_schema_fits_its_budget_with_one_line_for_each_entity(listed, question, tokens):
    text, names = packed(scene_of(listed, glossary=((question, "mean\ning"),)), question, tokens)
    assert estimate(text) <= tokens
    lines = [line for line in text.splitlines()[1:] if not line.startswith(("  note: ", "  likely", "Glo", "Left"))]
    assert len(lines) == len(names)


@pytest.mark.parametrize(
    ("text", "real"),
    [
        # Counted with the cl100k_base tokenizer.
        ("film (~1000 rows): film_id integer PK, title text, rental_rate numeric(4,2)", 22),
        ('"VBELN" varchar(10), "KUNNR" char(10), "MATNR" char(18)', 26),
        ("xqzvk_9f3a7c int, wjdpqr_b81e02 int, zkfhwq text", 28),
        ("客户名称 text, 订单金额 numeric, адрес text", 12),
    ],
)
def test_the_estimate_errs_high_but_not_wildly(text, real):
    assert real <= estimate(text) <= 4 * real
