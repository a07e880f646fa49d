import pytest

from assay_cli.evaluation.questions import MAX_CHARACTERS, Question, read_questions
from assay_runtime.errors import SetupError
from tests.support.programs import ROOT

ASKED = "How many cafés?"
STATEMENT = "SELECT count(*), 'a;b'\nFROM \"Café\""
CELL = '"' + STATEMENT.replace('"', '""') + '"'
LINE = '{"question": "How many cafés?", "statement": "SELECT count(*), \'a;b\'\\nFROM \\"Café\\""'


def read(tmp_path, content):
    path = tmp_path / "questions"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_questions(path)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (LINE + "}", 1),
        (f'\ufeff\r\n{LINE}, "instructions": null, "id": 7}}\r\n\r\n', 2),
        (f"question,statement\n{ASKED},{CELL}", 2),
        (f"\ufeffSQL; Question ;Notes\r\n{CELL}; {ASKED}\r\n;;\r\n".replace("\nFROM", "\r\nFROM"), 2),
        (f"Our questions\n\nquestion\tquery\n\n{ASKED}\t{CELL}\t\nquestion\tquery\n", 5),
        (f"sep=|\rquestion|statement\r{ASKED}|{CELL}\r", 3),
    ],
)
def test_forms(tmp_path, content, line):
    assert read(tmp_path, content) == [Question(line, ASKED, STATEMENT)]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "has no questions"),
        ("question,statement\n", "has no questions"),
        ("question,answer\na,b", "columns question and statement"),
        (f"question,statement\na,{CELL}\nb,SELECT 1, 2", "line 4: more cells than the header"),
        ('question,statement\na,"SELECT 1\nb,SELECT 2', "line 2: unexpected end of data"),
        ("question,statement\na,", "line 2: the statement is missing"),
        ("question,statement,sql\na,b,c", "line 2: two fields give the statement"),
        (f"{LINE}}}\n{LINE}", "line 2: expected one whole JSON object"),
        (f"[{LINE}}}]", "line 1: expected one whole JSON object"),
        ('{"question": 7}', "line 1: expected text for the question"),
        (LINE.encode("utf-16"), "is not UTF-8"),
        pytest.param(" " * (MAX_CHARACTERS + 1), "is longer than", id="huge"),
    ],
)
def test_faults_are_named(tmp_path, content, words):
    with pytest.raises(SetupError, match=words):
        read(tmp_path, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SetupError, match=r"Cannot read .*absent"):
        read_questions(tmp_path / "absent")


def test_the_defog_questions():
    path = ROOT.parent / "shared/data/defog/questions.jsonl"
    if not path.exists():
        pytest.skip("the defog data is not here")
    questions = read_questions(path)
    assert (len(questions), len({question.database for question in questions})) == (314, 11)
