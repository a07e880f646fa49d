"""What every part of the configuration has in common."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}


def _seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    if match := re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)?\s*", value):
        return float(match[1]) * _SECONDS_IN[match[2] or "s"]
    raise ValueError("expected seconds, or a duration such as 500ms, 10s, 5m, 2h or 30d")


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    return Path((info.context or {}).get("folder", "")) / path.expanduser()


Seconds = Annotated[float, BeforeValidator(_seconds), Field(gt=0, allow_inf_nan=False)]
Count = Annotated[int, Field(gt=0, lt=2**31)]
# A relative path starts from the folder of the configuration file.
ConfigPath = Annotated[Path, AfterValidator(_beside_config)]


class Section(BaseModel):
    """Immutable, and strict about its keys. A key with nothing after it takes its default."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        for key in data:
            if key not in cls.model_fields:
                near = get_close_matches(str(key), cls.model_fields, n=1)
                hint = f"did you mean {near[0]!r}? Expected" if near else "expected"
                raise ValueError(f"unknown key {key!r}; {hint} one of: {', '.join(cls.model_fields)}")
        return {key: value for key, value in data.items() if value is not None}
