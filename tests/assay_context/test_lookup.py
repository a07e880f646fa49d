import pytest

from assay_context.changes import changes
from assay_context.lookup import describe, suggest
from assay_context.view import Lens, View
from assay_proto.v1.connection_pb2 import Traits
from assay_proto.v1.schema_pb2 import ChangeKind, Field, Index, Key
from tests.support.contexts import head_of, scene_of, table

SCENE = scene_of(
    [
        table("customer", "id first_name city_id>city"),
        table("city", "id population"),
        table("Invoice", "Id BillingCity"),
        table("site"),
        table("old.site"),
        table("a.log"),
        table("b.log"),
    ]
)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("CUSTOMER", ["public.customer"]),
        ('"public"."Invoice"', ["public.Invoice"]),
        ("public.Invoice", ["public.Invoice"]),
        ("invoice", ["public.Invoice"]),
        ("site", ["public.site"]),
        ("old.site", ["old.site"]),
        ("log", ["a.log", "b.log"]),
        ("old.customer", []),
        ('"', []),
        ("", []),
    ],
)
def test_names_are_read_as_models_write_them(text, found):
    assert [f"{entity.schema}.{entity.name}" for entity in describe(SCENE, [text])[1]] == found


def test_a_description_has_everything():
    shop = table("shop", [Field(name="id", type="int", default_expression="7"), Field(name="Name", nullable=True)])
    shop.keys.append(Key(fields=["Name"]))
    shop.indexes.append(Index(name="i", parts=["Name", "abs(id)"], unique=True, method="btree", predicate="id > 0"))
    sales = [table(f"sale{n:02}", "id shop_id") for n in range(22)]
    text, _ = describe(scene_of([shop, *sales]), ["shop", "sale00", "shpo", "zzz\nzzz"])
    assert text.splitlines() == [
        'shop: id int NOT NULL DEFAULT 7, "Name"',
        '  unique: "Name"',
        '  indexes: i UNIQUE btree ("Name", abs(id)) WHERE id > 0',
        f"  joined from: {', '.join(sale.name for sale in sales[:20])}, ... 2 more",
        "sale00: id text NOT NULL, shop_id text NOT NULL",
        "  likely joins, by name: shop_id -> shop.id",
        "No table shpo. Nearest: shop",
        "No table zzz zzz.",
    ]


@pytest.mark.parametrize(
    ("tables", "columns", "names"),
    [
        (["customer"], ["id", "first_name"], []),
        (["customers"], [], ["customer"]),
        (["customer"], ["firstname"], ["customer.first_name"]),
        (["customer"], ["name"], ["customer.first_name"]),
        (["customer"], ["population"], ["city.population"]),
        (["invoice"], ["billingcity"], ['"Invoice"', '"Invoice"."BillingCity"']),
        (["log"], [], ["a.log", "b.log"]),
        (["zeppelin"], ["zzz"], []),
    ],
)
def test_suggestions(tables, columns, names):
    assert suggest(SCENE, tables, columns) == names


def test_a_name_in_another_case_is_no_mistake_on_sqlite():
    scene = scene_of([table("Invoice", "Id Total")], Traits(dialect="sqlite"))
    assert suggest(scene, ["INVOICE"], ["id", "totl"]) == ["Invoice.Total"]


def test_a_description_of_very_many_says_what_had_no_room():
    names = [f"t{n}" for n in range(600)]
    text, entities = describe(scene_of([table(name, " ".join(names[:12])) for name in names]), names)
    assert (len(entities), "no room; ask for it alone" in text) == (600, True)


def changed(before, after):
    return changes(View(head_of(after, head_of(before)).snapshot, Lens()))


def test_changes_are_put_in_words():
    before = table("t", "a b c>t", indexes=[Index(name="i", parts=["a"])])
    after = table("t", [Field(name="a", type="int", nullable=True), "c", "d"], comment="New")
    after.indexes.add(name="i", parts=["c"])
    after.keys.add(fields=["a", "c"], primary=True)
    listed, omitted = changed([before, table("gone"), table("same")], [after, table("new"), table("same")])
    assert [(each.entity, ChangeKind.Name(each.kind)[12:]) for each in listed] == [
        ("public.gone", "REMOVED"),
        ("public.new", "ADDED"),
        ("public.t", "ALTERED"),
    ]
    assert (omitted, listed[2].details) == (
        0,
        [
            "changed the comment",
            "removed column b",
            "removed foreign key (c) to public.t",
            "added column d",
            "added primary key (a, c)",
            "changed index i",
            "changed the type of a from text to int",
            "changed the nullability of a",
        ],
    )


def test_many_changes_are_counted_not_listed():
    wide = table("a", " ".join(["id", *(f"c{n}" for n in range(60))]))
    listed, omitted = changed([table("a")], [wide, *(table(f"t{n}") for n in range(250))])
    assert (len(listed), omitted, listed[0].details[-1]) == (200, 51, "and 10 more")
