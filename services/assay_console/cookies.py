"""All that the console remembers is in the browser, in cookies that no script can read."""

from http.cookies import SimpleCookie

from starlette.requests import HTTPConnection

# Browsers silently drop a cookie of more than 4,096 bytes, name included.
MAX_VALUE_BYTES = 4000


class Cookies:
    def __init__(self, request: HTTPConnection, *, secure: bool) -> None:
        self._received = request.cookies
        self._changed = SimpleCookie()
        self._secure = secure
        # A browser lets no other host, and no plain HTTP page, set a cookie with this prefix.
        self._prefix = "__Host-assay-" if secure else "assay-"

    def get(self, name: str) -> str:
        return self._received.get(self._prefix + name, "")

    def set(self, name: str, value: str, seconds: int | None = None) -> None:
        """Without `seconds`, it lasts until the browser closes."""
        key = self._prefix + name
        self._changed[key] = value
        # Lax, since a shared link and the return from a provider both arrive from another site.
        attributes = {"path": "/", "httponly": True, "samesite": "Lax", "secure": self._secure, "max-age": seconds}
        for attribute, setting in attributes.items():
            if setting is not None:
                self._changed[key][attribute] = setting

    def forget(self, name: str) -> None:
        self.set(name, "", 0)

    def changes(self) -> list[str]:
        return [cookie.OutputString() for cookie in self._changed.values()]
