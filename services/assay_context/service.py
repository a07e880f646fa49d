"""The context service: captures, refreshes and packs schemas."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING

from assay_context import archive, lookup, packing
from assay_context.changes import changes
from assay_context.refresh import Refresher
from assay_context.scene import Scene
from assay_context.scenes import Scenes
from assay_context.snapshot import Name, dotted
from assay_context.tables import MIGRATIONS
from assay_proto.internal.v1 import context_service_pb2 as api
from assay_proto.internal.v1.gate_service_pb2_grpc import GateServiceStub
from assay_proto.v1.database_service_pb2 import GetSnapshotResponse, ListEntitiesResponse, PackContextResponse
from assay_proto.v1.schema_pb2 import FRESHNESS_FRESH, FRESHNESS_STALE, FRESHNESS_UNGROUNDED, Entity, Grounding
from assay_runtime import paging
from assay_runtime.errors import invalid
from assay_runtime.limits import MAX_OBJECTIVE_CHARACTERS
from assay_runtime.operations import Operation
from assay_runtime.server import serving
from assay_runtime.site import Site
from assay_runtime.store import Store
from assay_runtime.tasks import background, repeat

if TYPE_CHECKING:
    from assay_context.similarity import Similarity

_WATCH_SECONDS = 5
_SEARCH_ENTITIES = 8
_MAX_ENTITIES = 1000
# With the envelope, below the 4 MiB that a gRPC client accepts by default.
_PAGE_BYTES = 3 * 2**20
_MAX_TOKENS = 500_000


@asynccontextmanager
async def serve(site: Site) -> AsyncIterator[None]:
    async with Store.open(site, MIGRATIONS) as store, site.channel("gate") as gate, AsyncExitStack() as stack:
        similarity = None
        if model := site.config.current.context.embeddings:
            from assay_context.ranking.embeddings import Embedder
            from assay_context.similarity import Similarity

            similarity = Similarity(store, await asyncio.to_thread(Embedder, model, site.config.folder))
            stack.push_async_callback(similarity.aclose)
        service = ContextService(site, store, Refresher(store, GateServiceStub(gate)), similarity)
        chores = [] if site.embedded else [repeat(service.capture_new_connections, _WATCH_SECONDS)]
        async with serving(site, {api.DESCRIPTOR.services_by_name["ContextService"]: service}), background(*chores):
            yield


class ContextService:
    def __init__(self, site: Site, store: Store, refresher: Refresher, similarity: Similarity | None) -> None:
        self._config = site.config
        self._store = store
        self._refresher = refresher
        self._similarity = similarity
        self._scenes = Scenes(site.config, store, refresher)

    async def capture_new_connections(self) -> None:
        """Once each, even if it fails: a wrong password tried every few seconds could lock the role out."""
        for connection in (await self._refresher.connections()).values():
            if Operation.SCHEMA_READ not in connection.denied_operations and not self._refresher.has_tried(connection):
                scene, _ = await self._refreshed(connection.name)
                if scene:
                    await self._ranked(scene, scene.noun, 1)  # so that the first question finds the index built

    async def Refresh(self, call: api.RefreshRequest) -> api.RefreshResponse:
        scene, grounding = await self._refreshed(call.request.connection)
        response = GetSnapshotResponse(
            fingerprint=grounding.fingerprint, entity_count=grounding.entity_count, grounding=grounding
        )
        if scene:
            listed, response.omitted_change_count = await asyncio.to_thread(changes, scene.view)
            response.changes.extend(listed)
            response.unmatched_hide_entries.extend(await asyncio.to_thread(lambda: scene.view.unmatched_hide_entries))
        return api.RefreshResponse(response=response)

    async def Browse(self, call: api.BrowseRequest) -> api.BrowseResponse:
        request = call.request
        size = paging.page_size(request.page_size, 100, _MAX_ENTITIES)
        (start,) = paging.page_position(request.page_token) if request.page_token else (0,)
        _check_length(request.search, "search")
        scene, grounding = await self._refreshed(request.connection)
        response = ListEntitiesResponse(grounding=grounding)
        if scene:
            names = scene.view.names
            if request.search:
                names = await self._ranked(scene, request.search, start + size + 1, only_matching=True)
            response.entities.extend(await asyncio.to_thread(_page, scene, names[start : start + size]))
            if (end := start + len(response.entities)) < len(names):
                response.next_page_token = paging.page_token(end)
        return api.BrowseResponse(response=response)

    async def Pack(self, call: api.PackRequest) -> api.PackResponse:
        request, settings = call.request, self._config.current.context
        _check_length(request.objective, "objective")
        scene, grounding = await self._refreshed(request.connection)
        response = PackContextResponse(grounding=grounding)
        if scene:
            most = min(request.max_entities or settings.max_entities, _MAX_ENTITIES)
            ranked = await self._ranked(scene, request.objective, most)
            tokens = min(request.max_tokens or settings.max_tokens, _MAX_TOKENS)
            response.text, names = await asyncio.to_thread(packing.pack, scene, request.objective, ranked, tokens)
            response.entities.extend(map(dotted, names))
            response.omitted_count = grounding.entity_count - len(names)
        return api.PackResponse(response=response)

    async def Search(self, request: api.SearchRequest) -> api.SearchResponse:
        _check_length(request.text, "text")
        scene = await self._scenes.named(request.snapshot)
        ranked = await self._ranked(scene, request.text, _SEARCH_ENTITIES, only_matching=True)
        if not ranked:
            return api.SearchResponse(text=f"No {scene.noun} matches. Try other words.\n")
        tokens = self._config.current.context.max_tokens
        text, names = await asyncio.to_thread(packing.pack, scene, request.text, ranked, tokens)
        return api.SearchResponse(text=text, entities=map(dotted, names))

    async def Describe(self, request: api.DescribeRequest) -> api.DescribeResponse:
        if len(request.names) > _MAX_ENTITIES:
            raise invalid(f"At most {_MAX_ENTITIES} names can be described at once.")
        scene = await self._scenes.named(request.snapshot)
        text, entities = await asyncio.to_thread(lookup.describe, scene, request.names)
        return api.DescribeResponse(text=text, entities=entities)

    async def Suggest(self, request: api.SuggestRequest) -> api.SuggestResponse:
        scene = await self._scenes.named(request.snapshot)
        return api.SuggestResponse(
            names=await asyncio.to_thread(lookup.suggest, scene, request.tables, request.columns)
        )

    async def Prune(self, request: api.PruneRequest) -> api.PruneResponse:
        prune = partial(archive.prune, older_than_seconds=request.older_than_seconds, keep=request.keep_snapshot_ids)
        self._scenes.forget(set(await self._store.write(prune)))
        return api.PruneResponse()

    async def _refreshed(self, connection: str) -> tuple[Scene | None, Grounding]:
        head, problem = await self._refresher.refresh(connection)
        if head is None:
            return None, Grounding(freshness=FRESHNESS_UNGROUNDED, reason=problem)
        scene = await self._scenes.latest(head)
        grounding = Grounding(
            freshness=FRESHNESS_STALE if problem else FRESHNESS_FRESH,
            reason=problem,
            snapshot_id=head.snapshot.id,
            fingerprint=head.snapshot.fingerprint,
            entity_count=len(scene.view.entries),
            server=head.server,
        )
        grounding.capture_time.FromMilliseconds(round(head.snapshot.capture_time * 1000))
        if problem:
            grounding.server.ClearField("date")  # it would pass for today's
        return scene, grounding

    async def _ranked(self, scene: Scene, question: str, most: int, only_matching: bool = False) -> list[Name]:
        question = await asyncio.to_thread(packing.explained, scene, question) if scene.view.lens.glossary else question
        likeness = None
        if self._similarity and question.strip():
            seconds = self._config.current.context.embedding_seconds
            likeness = await self._similarity.scores(scene.view, question, seconds)
        return await asyncio.to_thread(lambda: scene.view.index().ranker.rank(question, most, likeness, only_matching))


def _page(scene: Scene, names: list[Name]) -> list[Entity]:
    entities: list[Entity] = []
    size = 0
    for entity in map(scene.entity, names):
        size += entity.ByteSize()
        if entities and size > _PAGE_BYTES:
            break
        entities.append(entity)
    return entities


def _check_length(text: str, field: str) -> None:
    if len(text) > MAX_OBJECTIVE_CHARACTERS:
        raise invalid(f"{field} is longer than {MAX_OBJECTIVE_CHARACTERS:,} characters.")
