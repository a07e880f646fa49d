"""What came of each question, and of them all, for people and for programs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rich.text import Text

from assay_cli.evaluation.comparison import Grade
from assay_cli.evaluation.questions import Question
from assay_cli.terminal import styled
from assay_proto.v1.run_pb2 import Run

_STYLES = {Grade.RIGHT: "good", Grade.NEAR: "warn", Grade.WRONG: "bad", Grade.UNSCORED: "warn"}
_SPENT = ("turns", "tokens", "cost", "run_seconds")


@dataclass(frozen=True)
class Score:
    question: Question
    grade: Grade
    # Why it is not right.
    reason: str = ""
    # Empty where the model was not asked.
    run: Run = field(default_factory=Run)
    # The cited statement that came closest.
    statement: str = ""

    def data(self) -> dict[str, Any]:
        return {
            "line": self.question.line,
            "question": self.question.question,
            "grade": self.grade,
            "reason": self.reason,
            "run_id": self.run.id,
            "statement": self.statement,
            **{name: getattr(self.run.usage, name) for name in _SPENT},
        }

    def text(self) -> Text:
        question = " ".join(self.question.question.split())
        head = styled((f"{self.grade:<9}", _STYLES[self.grade]), (f"line {self.question.line}  ", "note"), question)
        run = f" Run {self.run.id}" if self.run.id else ""
        return styled(head, (f"\n{'':9}{self.reason}{run}", "note")) if self.reason else head


def summary(scores: Sequence[Score], skipped: Sequence[Question]) -> dict[str, Any]:
    grades = Counter(score.grade for score in scores)
    scored = len(scores) - grades[Grade.UNSCORED]
    runs = [score.run for score in scores if score.run.id]
    return {
        "accuracy": grades[Grade.RIGHT] / scored if scored else None,
        "scored": scored,
        **{grade.value: grades[grade] for grade in Grade},
        "skipped": len(skipped),
        "skipped_databases": sorted({question.database for question in skipped}),
        "runs": len(runs),
        **{name: sum(getattr(run.usage, name) for run in runs) for name in _SPENT},
    }


def summary_text(total: dict[str, Any]) -> str:
    accuracy = "{accuracy:.1%}: {right} of {scored} right, {near} near, {wrong} wrong"
    lines = [("Accuracy", accuracy if total["scored"] else "none, since no question was scored")]
    if total["unscored"]:
        lines.append(("Unscored", "{unscored}, for the reasons above; not counted in the accuracy"))
    if total["skipped"]:
        lines.append(("Skipped", "{skipped}, for other databases: {names}"))
    if runs := total["runs"]:
        cost = f"${total['cost']:,.4f}, ${total['cost'] / runs:,.4f} a run"
        lines += [
            ("Turns", f"{total['turns']:,}, {total['turns'] / runs:.1f} a run"),
            ("Tokens", f"{total['tokens']:,}, {total['tokens'] / runs:,.0f} a run"),
            ("Cost", cost if total["cost"] else "none metered; model.price sets a price"),
            ("Time", f"{total['run_seconds'] / runs:.1f} s a run"),
        ]
    names = ", ".join(total["skipped_databases"])
    return "\n".join(f"{label:<9}{words.format(**total, names=names)}" for label, words in lines)
