import re
from datetime import UTC, datetime, timedelta

import pytest
from bson import Decimal128, Int64

from assay_executor.mongodb.readings import KINDS, members
from assay_proto.v1.schema_pb2 import ENTITY_KIND_VIEW
from tests.support.engines.mongodb import admin, start, url
from tests.support.executors import kind
from tests.support.surveys import count, failure, reading, schema, types

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


@pytest.fixture(scope="module")
def root():
    with admin() as client:
        orders = client.sales.orders
        order = {"at": NOON, "total": Decimal128("1.5"), "lines": [{"sku": "ann", "n": Int64(1)}]}
        orders.insert_many([{**order, "seen": {f"ann{n}@example.com": True}} for n in range(250)])
        orders.insert_one({**order, "coupon": "ann"})
        orders.create_index([("at", -1)], partialFilterExpression={"coupon": "ann"})
        orders.create_index("seen", unique=True)
        client.sales.create_collection("totals", viewOn="orders", pipeline=[{"$project": {"_id": 0, "total": 1}}])
        broken = [{"$project": {"n": {"$toInt": {"$first": "$lines.sku"}}}}]
        client.sales.create_collection("broken", viewOn="orders", pipeline=broken)
        client.sales.create_collection("readings", timeseries={"timeField": "at"})
        client.sales.readings.insert_one({"at": NOON, "heat": 1.5})
        yield client


async def test_fields_are_inferred_from_both_ends_and_no_value_is_kept(root):
    found = await schema(url("sales"))
    assert list(found) == ["broken", "orders", "readings", "totals"]
    assert types(found["orders"]) == {
        "_id": "objectId",
        "at": "date",
        "coupon": "string",
        "lines": "array<object>",
        "lines.n": "long",
        "lines.sku": "string",
        "seen": "object",
        "seen.*": "bool",
        "total": "decimal",
    }
    assert (count(found["orders"]), count(found["readings"])) == (251, None)
    assert "inferred from a sample" in found["orders"].note
    assert [(*index.parts, index.unique) for index in found["orders"].indexes] == [
        ("_id", False),
        ("at -1", False),
        ("seen", True),
    ]
    assert "ann" not in str(found)
    assert await schema(url("sales")) == found


async def test_a_view_has_fields_and_no_count_and_a_broken_one_stops_nothing(root):
    found = await schema(url("sales"))
    view = found["totals"]
    assert (view.kind, types(view), count(view)) == (ENTITY_KIND_VIEW, {"total": "decimal"}, None)
    assert found["broken"].note == "Its fields are unknown: it could not be read (ConversionFailure)."


async def test_a_view_that_never_answers_costs_only_itself(root):
    total = {"$reduce": {"input": {"$range": [0, 10**5]}, "initialValue": "$qty", "in": {"$add": ["$$value", 1]}}}
    pipeline = [{"$set": {"qty": {"$range": [0, 10**4]}}}, {"$unwind": "$qty"}, {"$group": {"_id": total}}]
    root.slow.fine.insert_one({"qty": 1})
    root.slow.create_collection("endless", viewOn="fine", pipeline=pipeline)
    found = await schema(url("slow"), statement_seconds=6)
    root.drop_database("slow")
    assert re.search("time limit|MaxTimeMSExpired|NetworkTimeout", found["endless"].note)
    assert "qty" in types(found["fine"])


async def test_with_no_database_all_are_read_and_a_narrow_role_sees_its_own(root):
    assert {"crate", "orders"} <= set(await schema(url("")))
    (crate,) = (await schema(url(user="narrow"))).values()
    assert (count(crate), "size.width" in types(crate)) == (4, True)
    for name in KINDS:
        assert kind(await failure(reading(url(user="narrow"), name))) == "NOT_AVAILABLE"


async def test_readings_name_no_value(root):
    with root.start_session() as session, session.start_transaction():
        root.sales.orders.find_one({"coupon": "ann"}, session=session)
        taken = {name: (await reading(url("sales"), name))[0] for name in KINDS}
    assert "ann" not in str(taken)
    assert [row["state"] for row in taken["long_transactions"]] == ["idle"]
    assert "assay" in [row["application"] for row in taken["sessions"]]
    assert [row["state"] for row in taken["replication"]] == ["primary"]
    assert 0 < float(taken["capacity"][0]["percent_used"]) <= 100
    assert int(taken["connections"][0]["used"]) > 1
    assert {row["table"]: row["estimated_rows"] for row in taken["sizes"]} == {
        "sales.orders": "251",
        "sales.readings": None,
    }
    assert {row["index"]: row["needed_for"] for row in taken["unused_indexes"]}["seen_1"] == "uniqueness"


async def test_an_empty_server_on_its_own_has_no_replication_to_report():
    address = f"mongodb://127.0.0.1:{start()}"
    assert await reading(address, "replication") == ([], [])
    assert await schema(address) == {}


def test_members_come_worst_first():
    states = [("PRIMARY", NOON), ("SECONDARY", NOON - timedelta(seconds=90)), ("(not reachable/healthy)", NOON)]
    rows = members([{"name": "m", "stateStr": state, "optimeDate": at} for state, at in states]).rows
    assert [(row["state"], row["lag_seconds"]) for row in rows] == [
        ("disconnected", None),
        ("secondary", 90),
        ("primary", None),
    ]


async def test_an_address_that_the_driver_refuses_is_not_quoted():
    refused = await failure(schema("mongodb://u:zq@127.0.0.1:1/x?tlsCAFile=/absent/zq"))
    assert (kind(refused), "zq" in refused.message) == ("UNREACHABLE", False)
