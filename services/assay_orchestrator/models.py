"""The configured model, and what its probe has seen. A verdict is stored, so that each command need not pay for one."""

import hashlib

import sqlalchemy as sa

from assay_orchestrator.ledger.tables import probes
from assay_orchestrator.model import Model
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.run_pb2 import Mode
from assay_proto.v1.run_service_pb2 import Capability, ProbeModelResponse
from assay_runtime.errors import precondition
from assay_runtime.settings import Config
from assay_runtime.settings.model import ModelSettings
from assay_runtime.store import Now, Store, insert_new

NO_MODEL = (
    "No model is set. Give --model (any litellm name, such as openai/gpt-5), set ASSAY_MODEL, or put "
    "`model: {name: …}` in the configuration file. `assay demo` and `assay checkup` need none."
)
# A name may come to stand for another model.
_VERDICT_SECONDS = 7 * 86400


class Models:
    def __init__(self, config: Config, store: Store) -> None:
        self._config = config
        self._store = store
        # Earlier ones are kept open, since a request may still be in flight when the settings change.
        self._models: list[tuple[ModelSettings, Model]] = []
        self._verdicts: dict[str, ProbeModelResponse] = {}

    @property
    def current(self) -> Model | None:
        settings = self._config.current.model
        if not settings.name:
            return None
        if not self._models or self._models[-1][0] != settings:
            self._models.append((settings, Model(settings)))
        return self._models[-1][1]

    async def require(self, mode: Mode.ValueType, limits: Limits) -> None:
        """Refuse a run that this model could not drive, or whose cost could not be held to its limit."""
        model = self._configured()
        if limits.HasField("cost") and not await model.priced():
            raise precondition(
                "MODEL_UNPRICED", f"A cost limit needs a price for {model.name}; set one under `model:`."
            )
        if mode == Mode.MODE_AGENT and self._config.current.model.probe:
            seen = await self.probe()
            if Capability.CAPABILITY_ABSENT in (seen.tool_calling, seen.structured_arguments):
                offer = "Planning mode (`assay plan`) needs no tools; `assay doctor` probes it again."
                raise precondition("MODEL_INCAPABLE", f"{model.name} cannot drive agent mode. {seen.message} {offer}")

    async def probe(self, *, refresh: bool = False) -> ProbeModelResponse:
        model = self._configured()
        key = hashlib.sha256(self._config.current.model.model_dump_json().encode()).hexdigest()
        if not refresh and (known := self._verdicts.get(key) or await self._stored(key)):
            return known
        seen = await model.probe()
        if seen.tool_calling != Capability.CAPABILITY_UNSPECIFIED:
            await self._store.write(lambda db: _keep(db, key, seen))
            self._verdicts.pop(key, None)
        return seen

    async def aclose(self) -> None:
        for _, model in self._models:
            await model.aclose()

    def _configured(self) -> Model:
        if (model := self.current) is None:
            raise precondition("NO_MODEL", NO_MODEL)
        return model

    async def _stored(self, key: str) -> ProbeModelResponse | None:
        recent = sa.select(probes.c.body).where(probes.c.model == key, probes.c.time > Now() - _VERDICT_SECONDS)
        if (body := await self._store.read(lambda db: db.scalar(recent))) is None:
            return None
        seen = ProbeModelResponse.FromString(body)
        if seen.tool_calling == seen.structured_arguments == Capability.CAPABILITY_PRESENT:
            self._verdicts[key] = seen  # a failure is looked up each time, so that any replica can overturn it
        return seen


def _keep(db: sa.Connection, key: str, seen: ProbeModelResponse) -> None:
    db.execute(probes.delete().where(probes.c.model == key))
    db.execute(insert_new(db, probes).values(model=key, body=seen.SerializeToString(), time=Now()))
