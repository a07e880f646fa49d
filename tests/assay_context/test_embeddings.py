"""Ranking by meaning, with a real model."""

import sys
import threading
from unittest.mock import patch

import pytest
from huggingface_hub import snapshot_download

from assay_context.ranking.embeddings import Embedder
from assay_runtime.errors import SetupError
from tests.support.contexts import ScriptedGate, deployed, table
from tests.support.programs import missing

MODEL = "Xenova/all-MiniLM-L6-v2"
ENTITIES = [table("automobile", "id maker"), table("tblphysician", "id ward"), table("recipe", "id oven")]


@pytest.fixture(scope="module")
def model_folder():
    try:
        # The environment may ask for a longer wait than httpx2 can count, which is 24 days.
        with patch("huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT", 120):
            return snapshot_download(MODEL, allow_patterns=["tokenizer.json", "onnx/model.onnx"])
    except OSError:
        missing(MODEL)


@pytest.fixture
def embedded_names(monkeypatch):
    names, passage = [], Embedder.passage
    monkeypatch.setattr(Embedder, "passage", lambda self, entity: names.append(entity.name) or passage(self, entity))
    return names


async def test_meaning_ranks_and_each_entity_is_embedded_once(model_folder, embedded_names, store_url):
    gate = ScriptedGate([])
    async with deployed(gate=gate, store=store_url) as deployment:
        deployment.configure(context={"embeddings": MODEL})
        context = await deployment.replica()
        assert (await context.pack("doctors")).entities == []
        gate.entities = ENTITIES
        pack = await context.pack("How many doctors are there?")
        assert pack.entities[0] == "public.tblphysician"
        assert (await context.search(pack.grounding, "cars")).entities == ["public.automobile"]

        deployment.configure(context={"embeddings": model_folder})
        gate.entities = [*ENTITIES, table("vessel")]
        assert (await (await deployment.replica()).pack("boats")).entities[0] == "public.vessel"
        assert sorted(embedded_names) == ["automobile", "recipe", "tblphysician", "vessel"]


async def test_a_question_does_not_wait_long_for_a_schema_to_be_embedded(model_folder, monkeypatch):
    go, passage = threading.Event(), Embedder.passage
    monkeypatch.setattr(Embedder, "passage", lambda self, entity: go.wait(60) and passage(self, entity))
    async with deployed(gate=ScriptedGate(ENTITIES)) as deployment:
        deployment.configure(context={"embeddings": model_folder, "embedding_seconds": 0.01})
        context = await deployment.replica()
        assert (await context.pack("doctors")).entities[0] == "public.automobile"
        go.set()
        deployment.configure(context={"embeddings": model_folder})
        assert (await context.pack("doctors")).entities[0] == "public.tblphysician"


@pytest.mark.parametrize("model", [".", "./absent"])
def test_a_folder_with_no_model_is_named(tmp_path, model):
    with pytest.raises(SetupError, match=r"tokenizer\.json"):
        Embedder(model, tmp_path)


def test_a_folder_that_cannot_be_reached_is_not_asked_of_the_hub(tmp_path):
    (tmp_path / "models").symlink_to("models")  # unlike a closed folder, a loop stops root too
    with patch("huggingface_hub.snapshot_download") as download, pytest.raises(SetupError, match="OSError"):
        Embedder("models/minilm", tmp_path)
    download.assert_not_called()


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(SetupError, match=r"\.\[embeddings\]"):
        Embedder(MODEL, tmp_path)
