"""Who may call the public API, and what each may do."""

from itertools import permutations
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from assay_runtime.settings.connection import DailySettings
from assay_runtime.settings.console import PrivateUrl
from assay_runtime.settings.section import ConfigPath, Count, Section

# The caller where identity is off.
LOCAL = "local"
MAX_SUBJECT = 200
# Audit records name these, so no caller may.
_RESERVED = (LOCAL, "assay-context")

Role = Literal["user", "auditor", "admin"]
ModeName = Literal["planning", "agent"]


def subject_name(name: str) -> str:
    if not (0 < len(name) <= MAX_SUBJECT and name.isprintable()):
        raise ValueError(f"expected 1 to {MAX_SUBJECT} printable characters")
    return name


Name = Annotated[str, AfterValidator(subject_name)]


class TokenSettings(Section):
    """An API token. Several may have one subject, which is how a token is replaced without a gap."""

    subject: Name
    groups: tuple[str, ...] = ()
    sha256: Annotated[str, AfterValidator(str.lower)] | None = None
    # Holds the token itself. Only the orchestrator reads it.
    file: ConfigPath | None = None

    @model_validator(mode="after")
    def _one_secret(self) -> Self:
        if (self.sha256 is None) == (self.file is None):
            raise ValueError("expected either sha256 or file")
        if self.sha256 is not None and (len(self.sha256) != 64 or self.sha256.strip("0123456789abcdef")):
            raise ValueError("expected sha256 to be 64 hexadecimal digits")
        if self.subject in _RESERVED:
            raise ValueError(f"the subject {self.subject!r} is Assay's own")
        return self


class IssuerSettings(Section):
    issuer: PrivateUrl
    audience: Name = "assay"
    # Unset, it is found by OIDC discovery.
    jwks_url: PrivateUrl | None = None
    # What signed the issuer's own certificate, and a token to show it. Kubernetes needs both.
    authority: ConfigPath | None = None
    bearer_file: ConfigPath | None = None
    subject_claim: str = "sub"
    groups_claim: str = "groups"
    # Goes before each subject and group, so that no issuer can speak for another's. Unset, it is the issuer and "#".
    prefix: Name | None = None

    @property
    def namespace(self) -> str:
        return self.prefix or f"{self.issuer}#"


class Rule(Section):
    """Gives its roles and modes on its connections to any of its subjects and groups."""

    subjects: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    # Names, or "*" for all.
    connections: Annotated[tuple[str, ...], Field(min_length=1)]
    modes: tuple[ModeName, ...] = ("planning",)
    roles: tuple[Role, ...] = ("user",)
    # For each caller. Of those that a caller's rules set, the highest holds.
    requests_per_minute: Count | None = None
    concurrent_runs: Count | None = None
    daily: DailySettings = DailySettings()

    @model_validator(mode="after")
    def _names_someone(self) -> Self:
        if not (self.subjects or self.groups):
            raise ValueError("expected subjects or groups")
        return self


class IdentitySettings(Section):
    tokens: tuple[TokenSettings, ...] = ()
    oidc: tuple[IssuerSettings, ...] = ()
    rules: tuple[Rule, ...] = ()

    @model_validator(mode="after")
    def _no_collisions(self) -> Self:
        for one, other in permutations(self.oidc, 2):
            if one.issuer == other.issuer:
                raise ValueError(f"the issuer {one.issuer} stands twice")
            if one.namespace.startswith(other.namespace):
                raise ValueError(f"the prefixes {one.namespace!r} and {other.namespace!r} could give the same subject")
        for issuer in self.oidc:
            for subject in (*_RESERVED, *(token.subject for token in self.tokens)):
                if subject.startswith(issuer.namespace):
                    raise ValueError(f"the prefix {issuer.namespace!r} would let its issuer speak for {subject!r}")
        digests = [token.sha256 for token in self.tokens if token.sha256]
        if len(set(digests)) < len(digests):
            raise ValueError("two tokens have the same sha256")
        return self
