"""What `assay demo` investigates, and with what: a generated shop, and a scripted model."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assay.testing import ScriptedModel
from assay_cli.demo.script import QUESTION, answer
from assay_cli.demo.shop import create_shop

__all__ = ["Sample", "sample"]


@dataclass(frozen=True)
class Sample:
    question: str
    # Settings with one connection, the model, and a store of their own.
    overrides: dict[str, Any]


@contextmanager
def sample() -> Iterator[Sample]:
    """The shop, the model's endpoint and the store last as long as the block."""
    with tempfile.TemporaryDirectory(prefix="assay-demo-") as folder, ScriptedModel(answer) as model:
        shop = Path(folder, "shop.sqlite")
        create_shop(shop)
        overrides = {
            "store": f"sqlite:///{folder}/store.sqlite",
            "model": model.settings,
            "connections": {"shop": {"url": str(shop), "agent": True}},
        }
        yield Sample(QUESTION, overrides)
