"""Reads the settings: the file, then the environment, then a command's flags."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import structlog
import yaml
from pydantic import ValidationError

from assay_runtime.errors import SetupError
from assay_runtime.settings.root import Settings

MAX_FILE_BYTES = 2**20

# Where pydantic would speak of Python's types.
_PLAINER = {
    "tuple_type": "expected a list, such as [a, b]",
    "model_type": "expected keys and values beneath it",
    "dict_type": "expected keys and values beneath it",
    "string_pattern_mismatch": "expected up to 63 letters, digits, dots, hyphens and underscores",
}

# By what the text holds, up to where YAML gave up.
_YAML_HINTS = {
    r"\t\Z": "Indent with spaces, not tabs.",
    "\xa0": "The file has no-break spaces, as text copied from a web page may; make them plain ones.",
    r"\*\w*\W?\Z": 'Put quotes around a pattern that starts with *, as in "*.email".',
}

log = structlog.get_logger()


class Config:
    """The settings as they stand now. An edit to the file takes hold at the next look; a broken one is ignored."""

    def __init__(self, path: Path | None = None, overrides: Mapping[str, Any] | None = None) -> None:
        self.path = path
        # Relative paths in the settings start here.
        self.folder = path.absolute().parent if path else Path.cwd()
        self._overrides = overrides or {}
        self._stamp = self._file_stamp()
        self._settings = self._load(_read(path) if path else {})

    @property
    def current(self) -> Settings:
        """The same object until the file changes, so what is derived from it can be cached by identity."""
        if self.path and (stamp := self._file_stamp()) != self._stamp:
            self._stamp = stamp
            try:
                if data := _read(self.path):  # an editor empties a file before it writes it
                    self._settings = self._load(data)
                    log.info("settings reloaded")
            except SetupError as error:
                log.error("settings not reloaded", problem=str(error))
        return self._settings

    def _file_stamp(self) -> tuple[int, ...] | None:
        try:
            status = self.path.stat() if self.path else None
        except OSError:
            return None
        return status and (status.st_ino, status.st_ctime_ns, status.st_size)

    def _load(self, data: dict[str, Any]) -> Settings:
        for layer in (*_environment(), self._overrides):
            data = _merged(data, layer)
        try:
            return Settings.model_validate(data, context={"folder": self.folder})
        except ValidationError as error:
            problems = [
                f"  {'.'.join(map(str, problem['loc'])) or 'top level'}: "
                + _PLAINER.get(problem["type"], problem["msg"].removeprefix("Value error, "))
                for problem in error.errors()
            ]
            source = f"{self.path} (with any ASSAY_ variables)" if self.path else "the flags and ASSAY_ variables"
            raise SetupError("\n".join([f"Bad settings in {source}:", *problems])) from None


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key: of two `hide` lists, YAML would silently keep the last."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"the key {key.value!r} stands twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return node

    def compose_scalar_node(self, anchor: Any) -> yaml.ScalarNode:
        node = super().compose_scalar_node(anchor)
        if node.style is None and re.match(r"\w+:\xa0", node.value):  # it looks like a key, and YAML reads it as text
            raise yaml.MarkedYAMLError(problem="a key needs a space after its colon", problem_mark=node.end_mark)
        return node


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise SetupError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes.")
        data = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:  # its own text quotes the line, which may hold a password
        mark = error.problem_mark
        place, before = (
            (f", line {mark.line + 1}", (mark.buffer or "")[: (mark.pointer or 0) + 1]) if mark else ("", "")
        )
        hints = [hint for pattern, hint in _YAML_HINTS.items() if re.search(pattern, before)]
        raise SetupError(" ".join([f"{path}{place}: {error.problem}.", *hints])) from None
    except yaml.YAMLError, RecursionError:
        raise SetupError(f"{path} is not YAML text in UTF-8 or UTF-16.") from None
    if not isinstance(data, dict | None):
        raise SetupError(f"{path}: expected keys such as `model:` and `connections:` at the top level.")
    return data or {}


def _environment() -> Iterator[dict[str, Any]]:
    """ASSAY_MODEL__API_BASE sets model.api_base, and so on. ASSAY_MODEL is short for ASSAY_MODEL__NAME."""
    for variable, text in sorted(os.environ.items()):
        keys = variable.removeprefix("ASSAY_").lower().split("__")
        if not (variable.startswith("ASSAY_") and text and (len(keys) > 1 or keys[0] in Settings.model_fields)):
            continue
        layer: Any = text
        if text.startswith("[") and text.endswith("]"):
            layer = [item.strip(" \"'") for item in text[1:-1].split(",") if item.strip()]
        for key in reversed(["model", "name"] if keys == ["model"] else keys):
            layer = {key: layer}
        yield layer


def _merged(base: Any, layer: Any) -> Any:
    if not (isinstance(base, Mapping) and isinstance(layer, Mapping)):
        return layer
    # A variable's name cannot show case, dots or hyphens, so MY_SHOP reaches the connection my-shop.
    spelling = {re.sub(r"\W", "_", str(key).lower()): key for key in base}
    named = {key if key in base else spelling.get(key, key): value for key, value in layer.items()}
    return {**base, **{key: _merged(base.get(key), value) for key, value in named.items()}}
