"""assay.v1.AccessService."""

from dataclasses import dataclass

from assay_orchestrator.api.parts import Parts
from assay_proto.v1 import access_service_pb2 as api
from assay_runtime.errors import invalid

_MAX_DAYS = 400


@dataclass(frozen=True)
class AccessService:
    parts: Parts

    async def GetCaller(self, _: api.GetCallerRequest) -> api.GetCallerResponse:
        caller = self.parts.caller()
        return api.GetCallerResponse(subject=caller.subject, groups=caller.groups, roles=caller.roles)

    async def GetUsage(self, request: api.GetUsageRequest) -> api.GetUsageResponse:
        if request.days > _MAX_DAYS:
            raise invalid(f"days is {request.days:,}, and the limit is {_MAX_DAYS}.")
        caller = self.parts.caller()
        audited = caller.scope("auditor")
        spending = await self.parts.meter.spending(request.days or 1)
        return api.GetUsageResponse(
            spending=[each for each in spending if each.actor == caller.subject or each.connection in audited]
        )
