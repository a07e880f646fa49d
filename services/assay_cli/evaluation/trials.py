"""Puts each question to the model through the public API, and grades the results that its report cites."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rich.progress import MofNCompleteColumn, Progress

from assay import AssayError, Client
from assay_cli import terminal
from assay_cli.command import Exit
from assay_cli.evaluation.comparison import Grade, compare
from assay_cli.evaluation.questions import Question, read_questions
from assay_cli.evaluation.scores import Score, summary, summary_text
from assay_cli.views.report import cited
from assay_proto.v1.database_service_pb2 import QueryResponse
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.run_pb2 import Mode, Run, RunState, StopReason
from assay_runtime.errors import SetupError

_CANCEL_SECONDS = 3
_REASONS = {
    Grade.RIGHT: "",
    Grade.NEAR: "It cites the reference's rows with columns missing, or with more rows after them.",
    Grade.WRONG: "No result that it cites is the reference's.",
}


async def evaluate(client: Client, connection: str, path: Path, *, concurrency: int, as_json: bool) -> int:
    """Show each score as it comes, then the totals. Gives the exit code."""
    questions = read_questions(path)
    connections = [each.name for each in await client.connections()]
    chosen = _assign(questions, connection, connections)
    if len(connections) > 1 and not all(question.database for question in chosen):
        raise SetupError(f"Give --connection, as one of: {', '.join(connections)}.")
    scores: list[Score] = []
    screen = terminal.console(stderr=as_json)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=screen, transient=True, redirect_stdout=False, disable=not screen.is_terminal
    ) as bar:
        task = bar.add_task("Asking", total=len(chosen))

        def record(score: Score) -> None:
            scores.append(score)
            bar.advance(task)
            if as_json:
                terminal.emit(score.data())
            else:
                screen.print(score.text())

        await _try_all(client, chosen, concurrency, record)

    asked = {question.line for question in chosen}
    total = summary(scores, skipped=[question for question in questions if question.line not in asked])
    if as_json:
        terminal.emit({"summary": total})
    else:
        terminal.show("", summary_text(total))
    return Exit.UNANSWERED if total["unscored"] else Exit.OK


def _assign(questions: Sequence[Question], connection: str, connections: Sequence[str]) -> list[Question]:
    """The questions that can be asked here, each with its connection as its `database`."""
    databases = {question.database for question in questions} - {""}
    if len(databases) < 2:
        only = connection or min(databases.intersection(connections), default="")
        return [replace(question, database=only) for question in questions]
    wanted = [connection] if connection else connections
    chosen = [
        replace(question, database=question.database or connection)
        for question in questions
        if not question.database or question.database in wanted
    ]
    if not chosen:
        raise SetupError(
            f"The questions are for the databases {', '.join(sorted(databases))}, "
            f"and none of those is the name of a connection in use ({', '.join(wanted)})."
        )
    return chosen


async def _try_all(
    client: Client, questions: Sequence[Question], concurrency: int, record: Callable[[Score], None]
) -> None:
    waiting = iter(questions)

    async def work() -> None:
        for question in waiting:
            record(await _try(client, question))

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in questions[:concurrency]:
                workers.create_task(work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


async def _try(client: Client, question: Question) -> Score:
    try:
        reference = await client.query(question.statement, connection=question.database)
        if fault := _fault(reference):
            return Score(question, Grade.UNSCORED, fault)
        run = await _ask(client, question)
    except AssayError as error:
        if error.reason != "INVALID_ARGUMENT":
            raise
        return Score(question, Grade.UNSCORED, error.message)
    if run.stop_reason == StopReason.STOP_REASON_MODEL_UNAUTHORIZED:
        raise SetupError(run.stop_message)  # every other question would end the same way
    if run.state != RunState.RUN_STATE_COMPLETED:
        return Score(question, Grade.UNSCORED, f"The run did not complete: {run.stop_message}", run)
    return await _grade(client, question, reference.result, run)


def _fault(reference: QueryResponse) -> str | None:
    """Why nothing can be scored against this."""
    if not reference.HasField("result"):
        return f"The reference gave no result: {reference.denial.message or reference.failure.message}"
    if reference.result.truncated:
        return "The reference's result is cut off. Narrow it, or raise the connection's limits.rows or result_bytes."
    return None if reference.result.rows else "The reference returns no rows, as would any mistaken filter."


async def _ask(client: Client, question: Question) -> Run:
    run = await client.start(question.objective, connection=question.database, mode=Mode.MODE_AGENT)
    try:
        return await client.wait(run.id)
    except asyncio.CancelledError:  # a run outlives its client, and would go on spending
        with suppress(AssayError, TimeoutError):
            await asyncio.wait_for(client.cancel(run.id), _CANCEL_SECONDS)
        raise


async def _grade(client: Client, question: Question, reference: Result, run: Run) -> Score:
    scores = []
    for evidence in cited(run):
        grade = compare(reference, (await client.artifact(run.id, evidence.id)).result)
        scores.append(Score(question, grade, _REASONS[grade], run, evidence.statement))
    if not scores:
        return Score(question, Grade.WRONG, f"It cites no result. {run.report.unanswerable or run.stop_message}", run)
    return min(scores, key=lambda score: list(Grade).index(score.grade))
