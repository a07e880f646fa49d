import json

import grpc
import structlog

from assay_runtime import logs


def test_a_failed_call_is_logged_by_its_status_and_not_its_message(capsys):
    logs.configure()
    error = grpc.aio.AioRpcError(grpc.StatusCode.NOT_FOUND, grpc.aio.Metadata(), grpc.aio.Metadata(), "planted")
    structlog.get_logger().error("driver failed", exc_info=error)
    line = capsys.readouterr().err
    assert json.loads(line).items() >= {"error": "AioRpcError", "status": "NOT_FOUND"}.items()
    assert "planted" not in line
