"""Logs: one JSON object a line, on standard error."""

import logging
import sys
import traceback

import grpc
import structlog
from structlog.typing import EventDict, WrappedLogger

from assay_runtime.telemetry import trace_ids


def _without_values(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    """Keep an exception's type and place. Its message may quote a row, a prompt or a password."""
    if error := event.pop("exc_info", None):
        error = error if isinstance(error, BaseException) else sys.exception()
        event["error"] = type(error).__qualname__
        if isinstance(error, grpc.aio.AioRpcError):
            event["status"] = error.code().name
        frames = traceback.extract_tb(error.__traceback__ if error else None)
        event["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return event


def configure(level: int = logging.INFO) -> None:
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            lambda _, __, event: {**event, **trace_ids()},
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            _without_values,
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.WriteLogger(sys.stderr),
    )
    # Libraries' own records quote URLs, statements and prompts, and Assay reports their failures itself.
    logging.basicConfig(handlers=[logging.NullHandler()])
