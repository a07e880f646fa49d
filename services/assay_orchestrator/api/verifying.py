"""VerifyRun: reads a report's evidence again, as a direct call of the caller's, and checks the claims once more."""

from assay_orchestrator.api.parts import Parts
from assay_orchestrator.artifacts import Artifacts
from assay_orchestrator.checking import check_claims, difference
from assay_proto.v1.report_pb2 import Claim, Support
from assay_proto.v1.result_pb2 import Artifact
from assay_proto.v1.run_pb2 import Run
from assay_proto.v1.run_service_pb2 import VerifyRunResponse
from assay_runtime.errors import precondition


async def verify_run(parts: Parts, run: Run) -> VerifyRunResponse:
    connection = await parts.connection(run.connection, "agent")
    if not run.HasField("report"):
        raise precondition("NO_REPORT", f"Run {run.id} has no report to verify.")
    state = await parts.ledger.load(run.id)
    if connection.identity != state.connection.identity:
        raise precondition(
            "OTHER_CONNECTION", f"{run.connection} now leads to another database or role than the run's."
        )
    cited = {name for claim in run.report.claims for name in claim.evidence}
    evidence = [piece for piece in run.evidence if piece.id in cited]
    before = await Artifacts(parts.neighbours).of(evidence)
    after: dict[str, Artifact] = {}
    response = VerifyRunResponse()
    for piece in evidence:
        settlement = await parts.call_direct(connection, state.actions[piece.id], run.limits)
        reread = response.evidence.add(evidence=piece)
        if settlement.HasField("artifact"):
            after[piece.id] = settlement.artifact
            reread.difference.CopyFrom(difference(before[piece.id].result, settlement.artifact.result))
        elif settlement.HasField("denial"):
            reread.denial.CopyFrom(settlement.denial)
        else:
            reread.failure.CopyFrom(settlement.failure)
    claims = [
        Claim(text=claim.text, evidence=claim.evidence, severity=claim.severity, fix=claim.fix)
        for claim in run.report.claims
    ]
    readable = [claim for claim in claims if after.keys() >= set(claim.evidence)]
    checked = iter(await check_claims(readable, after, run.objective, connection.traits.dialect))
    for claim in claims:
        if unread := [name for name in claim.evidence if name not in after]:
            claim.support, claim.reason = Support.SUPPORT_UNSUPPORTED, f"{', '.join(unread)} could not be read again."
        response.claims.append(claim if unread else next(checked))
    return response
