"""Makes a checkup's report, and holds it to the same check as a model's."""

from assay_orchestrator.checking import check_claims
from assay_orchestrator.checkup import report
from assay_proto.v1.report_pb2 import SUPPORT_UNSUPPORTED
from assay_proto.v1.result_pb2 import Artifact
from assay_runtime.operations import Operation


async def checked(readings):
    composed = report(readings, [])
    artifacts = {
        reading.evidence: Artifact(operation=Operation.MONITOR_SNAPSHOT, statement=reading.kind, result=reading.result)
        for reading in readings
        if reading.result is not None
    }
    claims = await check_claims(composed.claims, artifacts, "Check the database's health.", "postgres")
    unsupported = {(claim.text, claim.reason) for claim in claims if claim.support == SUPPORT_UNSUPPORTED}
    assert not unsupported, unsupported
    return composed
