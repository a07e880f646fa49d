"""Holds each caller to its requests per minute, on this replica."""

import math
import time
from collections.abc import Callable

from cachetools import TTLCache

from assay_runtime.errors import exhausted

_MINUTE = 60


class Rates:
    """A bucket for each caller, which holds a minute's requests and fills at an even pace."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        # What was left in it, and when. A minute later it is full, and so can be forgotten.
        self._buckets: TTLCache[str, tuple[float, float]] = TTLCache(math.inf, _MINUTE, clock)

    def take(self, subject: str, per_minute: int | None) -> None:
        if per_minute is None:
            return
        now = self._clock()
        left, then = self._buckets.get(subject, (per_minute, now))
        left = min(per_minute, left + (now - then) * per_minute / _MINUTE)
        if left < 1:
            wait = math.ceil((1 - left) * _MINUTE / per_minute)
            raise exhausted("RATE_LIMITED", f"{subject} may make {per_minute:,} requests a minute. Wait {wait} s.")
        self._buckets[subject] = left - 1, now
