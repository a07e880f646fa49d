"""Reads a file of questions with reference statements: JSON Lines, or CSV as spreadsheets save it."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pydantic_core import from_json

from assay_runtime.errors import SetupError

MAX_CHARACTERS = 16_000_000

_FIELDS = ("question", "statement", "instructions", "database")
_SYNONYMS = {"sql": "statement", "query": "statement"}
_HEADER_ROWS = 20

# A line number, and names with their values.
type Record = tuple[int, Iterable[tuple[str, object]]]


@dataclass(frozen=True)
class Question:
    line: int
    question: str
    statement: str
    instructions: str = ""
    database: str = ""

    @property
    def objective(self) -> str:
        return f"{self.question}\n\n{self.instructions}".strip()


def read_questions(path: Path) -> list[Question]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8 text. Save it as UTF-8 (in Excel, as CSV UTF-8).") from None
    if len(text) > MAX_CHARACTERS:
        raise SetupError(f"{path} is longer than {MAX_CHARACTERS:,} characters.")
    try:
        records = _json_records(text) if text.lstrip()[:1] in ("{", "[", "") else _csv_records(text)
        questions = [_question(*record) for record in records]
    except ValueError as error:
        raise SetupError(f"{path}, {error}.") from None
    if not questions:
        raise SetupError(f"{path} has no questions.")
    return questions


def _json_records(text: str) -> Iterator[Record]:
    for line, content in enumerate(text.split("\n"), 1):
        if not content.strip():
            continue
        try:
            record = from_json(content)
        except ValueError:
            record = None
        if not isinstance(record, dict):
            raise ValueError(f"line {line}: expected one whole JSON object on each line")
        yield line, record.items()


def _csv_records(text: str) -> Iterator[Record]:
    """The delimiter is the one that makes a header of an early row. Any rows above that are a title."""
    for delimiter in ",;\t|":
        for index, content in enumerate(islice(io.StringIO(text), _HEADER_ROWS)):
            header = next(csv.reader([content[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True))
            if {"question", "statement"} <= set(map(_field, header)):
                return _rows(text, delimiter, header, index + 1)
    raise ValueError("line 1: expected JSON Lines, or CSV with a header that has the columns question and statement")


def _rows(text: str, delimiter: str, header: list[str], header_line: int) -> Iterator[Record]:
    body = islice(io.StringIO(text), header_line, None)
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row[len(header) :]):
                raise csv.Error(f"more cells than the header has; put a cell that holds {delimiter!r} in quotes")
            if any(cell.strip() for cell in row) and row != header:
                yield line, zip(header, row, strict=False)
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line}: {error}") from None


def _field(name: str) -> str:
    name = name.strip().lower()
    return _SYNONYMS.get(name, name)


def _question(line: int, values: Iterable[tuple[str, object]]) -> Question:
    fields: dict[str, str] = {}
    for name, value in values:
        if (field := _field(name)) not in _FIELDS or value is None:
            continue
        if field in fields:
            raise ValueError(f"line {line}: two fields give the {field}")
        if not isinstance(value, str):
            raise ValueError(f"line {line}: expected text for the {field}")
        fields[field] = value.strip()
    for field in ("question", "statement"):
        if not fields.get(field):
            raise ValueError(f"line {line}: the {field} is missing")
    return Question(line, **fields)
