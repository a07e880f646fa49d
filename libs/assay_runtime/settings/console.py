"""The web console. It has no identity of its own, so the only secret here is a provider's client secret."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, field_validator

from assay.addresses import is_loopback
from assay_runtime.settings.section import ConfigPath, Section


def private_url(text: str) -> str:
    """The URL, if a token may travel to it."""
    url = urlsplit(text)
    secure = url.scheme == "https" or (url.scheme == "http" and is_loopback(url.hostname or ""))
    if not (secure and url.hostname) or "@" in url.netloc:
        raise ValueError("expected an https URL with no user or password; http will do only on loopback")
    return text


PrivateUrl = Annotated[str, AfterValidator(private_url)]


class SignIn(Section):
    """An OpenID Connect provider. Register the console's URL plus /sign-in/callback with it."""

    issuer: PrivateUrl
    client_id: str
    # Unset, the console is a public client, which PKCE alone protects.
    client_secret_file: ConfigPath | None = None
    scopes: tuple[str, ...] = ("openid", "profile", "email")
    # Which token goes to the API. An ID token's audience is `client_id`.
    token: Literal["id_token", "access_token"] = "id_token"
    # The authority of the provider's certificate, where the system does not know it.
    authority: ConfigPath | None = None


class ConsoleSettings(Section):
    # Whether `assay serve` starts it beside the other services.
    enabled: bool = True
    # What people type to reach it. It answers to this host and to loopback, and to no other.
    url: PrivateUrl | None = None
    # Unset, people sign in by pasting a token.
    oidc: SignIn | None = None

    @field_validator("url")
    @classmethod
    def _is_origin(cls, text: str) -> str:
        """As a browser writes it in a Host or Origin header."""
        url = urlsplit(text.lower())
        if url.path.strip("/") or url.query or url.fragment:
            raise ValueError("expected a URL with no path, such as https://assay.example.com")
        return f"{url.scheme}://{url.netloc.removesuffix(':443' if url.scheme == 'https' else ':80')}"
