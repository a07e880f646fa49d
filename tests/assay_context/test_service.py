"""What the service answers, and what it keeps back."""

import grpc
import pytest

from assay_proto.v1.schema_pb2 import Field, Index
from tests.support.contexts import ScriptedGate, deployed, table


def company(marker="zebra"):
    staff = table("staff", "id name wage_id>wages", partition_key=f"LIST ((password = '{marker}'))")
    staff.foreign_keys.add(fields=["id"], target_schema="payroll", target_name="bonus", target_fields=["id"])
    staff.fields.append(Field(name="password", type="text", default_expression=f"'{marker}'"))
    staff.fields.append(Field(name="illness", type="ill", enum_labels=[marker]))
    staff.fields.append(Field(name="sick", type="bool", default_expression=f"generated as (illness = '{marker}')"))
    staff.indexes.append(Index(name="a", parts=["name"], predicate=f"illness = '{marker}'"))
    staff.indexes.append(Index(name="b", parts=[f"(PASSWORD = '{marker}')", "illness"]))
    return [staff, table("wages", f"id {marker}"), table("payroll.bonus", f"id {marker}"), table("desk", "id bonus_id")]


async def test_nothing_hidden_appears_in_any_answer():
    gate = ScriptedGate([table("staff"), table("payroll.old")])
    async with deployed(gate=gate) as deployment:
        context = await deployment.replica()
        await context.refresh()
        gate.entities = company()
        grounding = (await context.refresh()).grounding

        async def answers():
            return [
                await context.refresh(),
                await context.browse(),
                await context.browse(search="bonus wages staff"),
                await context.pack("bonus wages of the staff"),
                await context.search(grounding, "bonus wages staff"),
                await context.describe(grounding, "staff", "desk", "wage", "bonu"),
                await context.suggest(grounding, ["staff", "wage", "bonu"], ["zebr"]),
            ]

        assert all("wages" in str(answer) for answer in await answers())
        deployment.configure(hide=["payroll", "wages", "staff.illness", "nothing.here"])
        refreshed, browsed, *_ = hidden = await answers()
        for word in ("payroll", "wages", "zebra", "bonus."):
            assert word not in str(hidden)
        assert (refreshed.entity_count, refreshed.unmatched_hide_entries) == (2, ["nothing.here"])
        assert [field.name for field in browsed.entities[1].fields if field.hidden] == ["password", "illness"]
        assert "password HIDDEN, illness HIDDEN" in hidden[3].text
        assert "No foreign keys are visible to this role." in hidden[3].text
        assert not (await context.search(grounding, "zebra")).entities
        assert not (await context.describe(grounding, "wages", "payroll.bonus")).entities
        assert await context.suggest(grounding, ["staff"], ["pasword"]) == []

        gate.entities = company("okapi")
        assert "okapi" not in str(await context.refresh())


async def test_notes_and_the_glossary_rank_and_pack_like_comments():
    gate = ScriptedGate([table("aa"), table("t17", "id x1"), table("t18"), table("lapse")])
    async with deployed(gate=gate) as deployment:
        context = await deployment.replica()
        deployment.configure(
            notes={"T17.x1": "Freight in euros", "public.t18": "Returned parcels"},
            glossary={"churn": "a row in lapse", "ARR": "yearly revenue"},
        )
        for question, entity, words in [
            ("freight", "t17", "x1 text /* Freight in euros */"),
            ("parcel returns", "t18", "t18 /* Returned parcels */"),
            ("who churned?", "lapse", "Glossary: churn = a row in lapse"),
        ]:
            pack = await context.pack(question, max_entities=1)
            assert (pack.entities, pack.omitted_count) == ([f"public.{entity}"], 3)
            assert (words in pack.text, "ARR" in pack.text) == (True, False)


async def test_pages_cover_every_entity_once_and_fit_a_default_client():
    gate = ScriptedGate(table(f"t{n}", comment="x" * 1_000_000 if n < 5 else "") for n in range(8))
    async with deployed(gate=gate) as deployment:
        context = await deployment.replica()
        for request, sizes in [
            ({}, [3, 5]),
            ({"page_size": 3}, [3, 3, 2]),
            ({"page_size": 2, "search": "id"}, [2] * 4),
        ]:
            pages = [await context.browse(**request)]
            while pages[-1].next_page_token:
                pages.append(await context.browse(**request, page_token=pages[-1].next_page_token))
            assert [len(page.entities) for page in pages] == sizes
            assert sorted(entity.name for page in pages for entity in page.entities) == [f"t{n}" for n in range(8)]
            assert not pages[-1].entities[-1].HasField("estimated_rows")


async def test_an_empty_schema_is_grounded():
    async with deployed(gate=ScriptedGate([])) as deployment:
        context = await deployment.replica()
        pack = await context.pack("anything")
        assert (pack.text, bool(pack.grounding.snapshot_id)) == ("0 tables.\n", True)
        assert "No table matches" in (await context.search(pack.grounding, "anything")).text


async def test_bad_requests_name_their_cause():
    gate = ScriptedGate([table("a")])
    async with deployed(gate=gate) as deployment:
        context = await deployment.replica()
        grounding = (await context.refresh()).grounding
        for call, words in [
            (context.refresh("shoe"), "There are: shop"),
            (context.pack("a" * 20_001), "objective is longer"),
            (context.browse(page_token="?"), "page token"),
            (context.describe(grounding, *["a"] * 1001), "At most 1000"),
        ]:
            with pytest.raises(grpc.aio.AioRpcError, match=words):
                await call
        gate.connection.name = "unlisted"
        with pytest.raises(grpc.aio.AioRpcError, match="settings have no connection"):
            await context.refresh("unlisted")
