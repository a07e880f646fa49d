"""Reads the file in a worker process, since replaying a long log takes seconds and memory."""

from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path

from assay_executor.database_files import file_problem
from assay_executor.engine import ActionFailed, Engine, Session, too_slow
from assay_executor.libredb.log import Unreadable, replay
from assay_executor.libredb.namespaces import namespaces
from assay_executor.survey import Survey
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_TOO_BIG, FAILURE_KIND_UNREACHABLE
from assay_proto.v1.schema_pb2 import Entity, Server
from assay_runtime.isolation import WorkerDied, isolated

MAX_FILE_BYTES = 256 * 2**20


def read_file(file: str) -> list[Entity]:
    try:
        if Path(file).stat().st_size > MAX_FILE_BYTES:
            raise ActionFailed(FAILURE_KIND_TOO_BIG, f"The file {file} is over {MAX_FILE_BYTES // 2**20} MiB.")
        return namespaces(replay(Path(file).read_bytes()))
    except Unreadable as error:
        raise ActionFailed(FAILURE_KIND_UNREACHABLE, f"The file {file} {error}.") from None
    except OSError as error:
        raise ActionFailed(FAILURE_KIND_UNREACHABLE, f"The file {file} cannot be read: {error.strerror}.") from None


class LibreSession(Survey):
    def __init__(self, file: str, limits: Limits) -> None:
        super().__init__(limits)
        self._file = file

    async def server(self) -> Server:
        if problem := file_problem(self._file):
            raise ActionFailed(FAILURE_KIND_UNREACHABLE, problem)
        return Server()

    async def entities(self) -> list[Entity]:
        try:
            return await isolated(read_file, self._file, cpu_seconds=self.limits.statement_seconds)
        except WorkerDied:
            raise too_slow(self.limits) from None


class Libre(Engine):
    def session(self, call_id: str, limits: Limits) -> AbstractAsyncContextManager[Session]:
        return nullcontext(LibreSession(str(self.target.file), limits))


ENGINE = Libre
