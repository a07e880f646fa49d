"""One database, and what may be done to it."""

from typing import Annotated, Self

from pydantic import Field, SecretStr, model_validator

from assay_proto.v1.limits_pb2 import Limits
from assay_runtime.limits import MAX_RESULT_BYTES
from assay_runtime.operations import Operation
from assay_runtime.settings.section import ConfigPath, Count, Seconds, Section

Dollars = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Repairs = Annotated[int, Field(ge=0, lt=2**31)]


class LimitSettings(Section):
    """Too low, and honest questions go unanswered; too high, and one run can weigh on production."""

    statement_seconds: Seconds = 10
    lock_seconds: Seconds = 1
    rows: Count = 1000
    result_bytes: Annotated[int, Field(gt=0, le=MAX_RESULT_BYTES)] = 2**20
    statements: Count = 30
    database_seconds: Seconds = 90
    repairs: Repairs = 3
    turns: Count = 36
    tokens: Count = 400_000
    cost: Dollars | None = None
    run_seconds: Seconds = 450

    def message(self) -> Limits:
        return Limits(**self.model_dump())


class SittingSettings(Section):
    """For a run of an outside agent, which asks many questions. These stand in for the limits of the same names."""

    statements: Count = 500
    database_seconds: Seconds = 900
    repairs: Repairs = 50
    turns: Count = 500
    run_seconds: Seconds = 3600


class DailySettings(Section):
    """What may be spent from one midnight to the next, in UTC. Unset, there is no bound."""

    tokens: Annotated[int, Field(gt=0)] | None = None
    cost: Dollars | None = None
    database_seconds: Seconds | None = None


class ConnectionSettings(Section):
    # Only the executor reads these three, so the files need exist nowhere else.
    url: SecretStr | None = None
    url_file: ConfigPath | None = None
    password_file: ConfigPath | None = None

    agent: bool = False
    deny_operations: tuple[Operation, ...] = ()
    allow_functions: tuple[str, ...] = ()
    deny_functions: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    # Columns that would be hidden for looking like credentials, and are none.
    show: tuple[str, ...] = ()
    # Notes by table or column, and meanings by term. Both rank and pack like comments.
    notes: dict[str, str] = Field(default_factory=dict)
    glossary: dict[str, str] = Field(default_factory=dict)
    limits: LimitSettings = LimitSettings()
    sitting: SittingSettings = SittingSettings()
    # Over all callers.
    daily: DailySettings = DailySettings()
    # Statements at once, from each executor. Higher loads the database; lower makes calls wait.
    concurrency: Count = 8

    def sitting_limits(self) -> Limits:
        return Limits(**self.limits.model_dump() | self.sitting.model_dump())

    @model_validator(mode="after")
    def _one_url(self) -> Self:
        if (self.url is None) == (self.url_file is None):
            raise ValueError("expected either url or url_file")
        return self
