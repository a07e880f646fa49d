"""What the operator allows on one connection just now."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from assay_proto.internal.v1.gate_service_pb2 import Terms
from assay_proto.internal.v1.grant_pb2 import GrantKind
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.run_pb2 import Proposer
from assay_runtime.limits import MAX_RESULT_BYTES, lowered
from assay_runtime.settings.connection import ConnectionSettings

# A large schema takes longer to read than any statement should. It still gives way to a lock at once.
CAPTURE_SECONDS = 300

_DECIDING = {"agent", "deny_operations", "allow_functions", "deny_functions", "hide", "show", "limits", "sitting"}


@dataclass(frozen=True)
class Policy:
    settings: ConnectionSettings
    # The top-level `agent` switch.
    agent_anywhere: bool = True

    @property
    def agent(self) -> bool:
        return self.agent_anywhere and self.settings.agent

    @cached_property
    def version(self) -> str:
        """A digest of the settings that bear on a decision, and of no secret."""
        text = f"{self.agent_anywhere}{self.settings.model_dump_json(include=_DECIDING)}"
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @cached_property
    def ceiling(self) -> Limits:
        return self.settings.limits.message()

    @cached_property
    def _sitting(self) -> Limits:
        return self.settings.sitting_limits()

    def limits(self, kind: GrantKind.ValueType, terms: Terms) -> Limits:
        """The lower of what the terms ask for and what a grant of this kind may have."""
        if kind != GrantKind.GRANT_KIND_CAPTURE:
            return lowered(self._sitting if terms.proposer == Proposer.PROPOSER_CALLER else self.ceiling, terms.limits)
        return Limits(
            statement_seconds=CAPTURE_SECONDS,
            lock_seconds=min(self.ceiling.lock_seconds, 1),
            rows=2**31 - 1,
            result_bytes=MAX_RESULT_BYTES,
            statements=1,
            database_seconds=CAPTURE_SECONDS,
            run_seconds=CAPTURE_SECONDS,
        )
