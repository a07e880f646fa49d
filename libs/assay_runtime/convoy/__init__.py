"""Calls that travel together. Under load, one gRPC message carries pieces of many; a lone call waits for none.

There is no flow control for each call, so this is only for those that exchange a few bounded messages.
"""

from assay_runtime.convoy.calling import in_convoys

__all__ = ["in_convoys"]
