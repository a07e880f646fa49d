"""A local sentence-embedding model in ONNX form, from a folder or the Hugging Face hub."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from assay_context.ranking.words import split
from assay_proto.v1.schema_pb2 import Entity
from assay_runtime.errors import SetupError

Vectors = NDArray[np.float32]

_MAX_TOKENS = 128
_FILES = ["tokenizer.json", "model.onnx", "onnx/model.onnx"]


class Embedder:
    def __init__(self, model: str, beside: Path) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError:
            message = "context.embeddings needs its extra. In a checkout of Assay: pip install '.[embeddings]'"
            raise SetupError(message) from None
        folder = beside / Path(model).expanduser()
        try:
            try:
                folder.stat()  # Path.is_dir would take a closed folder for none, and so ask the hub
            except FileNotFoundError:
                folder = _download(model)
            weights = next(path for path in (folder / name for name in _FILES[1:]) if path.is_file())
            self._tokenizer = Tokenizer.from_file(str(folder / _FILES[0]))
            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # each of the three libraries has errors of its own, with no common base
            raise SetupError(
                f"context.embeddings: {model!r} is not a folder or a reachable hub model with tokenizer.json and"
                f" model.onnx or onnx/model.onnx ({type(error).__name__})."
            ) from None
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.enable_padding()
        # Tells models apart by what they compute, whatever they are called.
        self.identity = sha256(self.embed(["the order lines of a customer"]).round(2).tobytes()).hexdigest()

    def passage(self, entity: Entity) -> str:
        """An entity in plain words, which are what the model has learnt."""
        fields = [field.comment[:60] or self._spelt_out(field.name) for field in entity.fields[:60]]
        return f"{self._spelt_out(f'{entity.schema} {entity.name}')}: {entity.comment[:300]} {', '.join(fields)}"

    def _spelt_out(self, name: str) -> str:
        return " ".join(part for word in split(name) for part in self._parted(word[:40]) if part)

    def _parted(self, word: str) -> list[str]:
        """Cuts `tblorderline` around the longest words that the model knows."""
        for length in range(len(word), 3, -1):
            for start in range(len(word) - length + 1):
                if self._tokenizer.token_to_id(part := word[start : start + length]) is not None:
                    return [*self._parted(word[:start]), part, *self._parted(word[start + length :])]
        return [word]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors, each the mean of its text's tokens."""
        encodings = self._tokenizer.encode_batch(list(texts))
        ids = np.array([each.ids for each in encodings], np.int64)
        mask = np.array([each.attention_mask for each in encodings], np.int64)
        offered = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {each.name: offered[each.name] for each in self._session.get_inputs()})[0]
        sums = (tokens * mask[..., None]).sum(axis=1)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9), np.float32)


def _download(model: str) -> Path:
    """A model that was fetched before is used as it is, with no request to the hub."""
    from huggingface_hub import snapshot_download

    with suppress(FileNotFoundError):
        folder = Path(snapshot_download(model, allow_patterns=_FILES, local_files_only=True))
        if (folder / _FILES[0]).exists() and any((folder / name).exists() for name in _FILES[1:]):
            return folder
    return Path(snapshot_download(model, allow_patterns=_FILES))
