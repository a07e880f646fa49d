"""A caller, and what the rules that name it allow. Pure, and the default is to deny."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, get_args

import grpc

from assay_runtime.errors import Refusal
from assay_runtime.settings.connection import DailySettings
from assay_runtime.settings.identity import LOCAL, ModeName, Role, Rule

ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True)
class Scope:
    """Some connections, or with "*" among them, all."""

    names: frozenset[str]

    @property
    def everything(self) -> bool:
        return "*" in self.names

    def __contains__(self, connection: str) -> bool:
        return self.everything or connection in self.names


@dataclass(frozen=True)
class Caller:
    subject: str
    groups: tuple[str, ...]
    rules: tuple[Rule, ...]

    @classmethod
    def under(cls, rules: Sequence[Rule], subject: str, groups: tuple[str, ...]) -> Self:
        held = set(groups)
        return cls(subject, groups, tuple(r for r in rules if subject in r.subjects or not held.isdisjoint(r.groups)))

    def scope(self, role: Role, mode: ModeName | None = None) -> Scope:
        """Where it has a role. One rule must give the role, the mode and the connection. An admin has every role."""
        giving = (rule for rule in self.rules if role in rule.roles or "admin" in rule.roles)
        return Scope(frozenset(name for rule in giving if mode in (None, *rule.modes) for name in rule.connections))

    @cached_property
    def roles(self) -> tuple[Role, ...]:
        return tuple(role for role in ROLES if self.scope(role).names)

    def sees(self, connection: str) -> bool:
        return connection in self.scope("user") or connection in self.scope("auditor")

    def sees_run(self, actor: str, connection: str) -> bool:
        return connection in self.scope("user" if actor == self.subject else "admin")

    def require(self, role: Role, connection: str, mode: ModeName | None = None) -> None:
        if connection not in self.scope(role):
            raise denied(f"No rule gives {self.subject} the {role} role on {connection}.")
        if connection not in self.scope(role, mode):
            raise denied(f"No rule gives {self.subject} {mode} mode on {connection}.")

    def require_anywhere(self, role: Role) -> None:
        if role not in self.roles:
            raise denied(f"No rule gives {self.subject} the {role} role.")

    @property
    def requests_per_minute(self) -> int | None:
        return _highest(rule.requests_per_minute for rule in self.rules)

    @property
    def concurrent_runs(self) -> int | None:
        return _highest(rule.concurrent_runs for rule in self.rules)

    @cached_property
    def daily(self) -> DailySettings:
        budgets = [rule.daily for rule in self.rules]
        return DailySettings(
            **{name: _highest(getattr(budget, name) for budget in budgets) for name in DailySettings.model_fields}
        )


LOCAL_CALLER = Caller(
    LOCAL, (), (Rule(subjects=(LOCAL,), connections=("*",), modes=get_args(ModeName), roles=("admin",)),)
)


def denied(message: str) -> Refusal:
    return Refusal(grpc.StatusCode.PERMISSION_DENIED, "PERMISSION_DENIED", message)


def unauthenticated(message: str) -> Refusal:
    return Refusal(grpc.StatusCode.UNAUTHENTICATED, "UNAUTHENTICATED", message)


def _highest[Number: (int, float)](limits: Iterable[Number | None]) -> Number | None:
    """A rule that sets no limit lifts none."""
    return max((limit for limit in limits if limit is not None), default=None)
