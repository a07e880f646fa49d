"""Named points at which a test can have the process die.

ASSAY_FAULT=gate.after_intent kills it on first reaching that point, and ASSAY_FAULT=gate.after_intent:3 on the third.
"""

import itertools
import os
import signal

_POINT, _, _VISIT = os.environ.get("ASSAY_FAULT", "").partition(":")
_visits = itertools.count(1)


def fault_point(name: str) -> None:
    if name == _POINT and next(_visits) == int(_VISIT or 1):
        os.kill(os.getpid(), signal.SIGKILL)
