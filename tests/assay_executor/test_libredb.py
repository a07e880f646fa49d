import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay_executor.engine import ActionFailed
from assay_executor.libredb import engine
from assay_executor.libredb.log import Unreadable, replay
from tests.support.engines.libredb import CATALOG, COLUMNS, CRATES, HEADER, framed, record
from tests.support.surveys import count, schema, types

TRANSACTIONS = st.lists(st.dictionaries(st.sampled_from("abc"), st.none() | st.binary(max_size=4), min_size=1))


async def test_namespaces_are_read_past_a_lock_and_a_torn_tail_and_nothing_is_touched(tmp_path):
    notes = {CATALOG + "note": {"kind": "document"}, "note:1": {"by": {"name": "ann"}}, "note:2": b"\xff"}
    plain = {CATALOG + "odd": b"{", "\0later": 1, "seen:ann": 1, "seen:bob": 1, "ann@example.com": 1}
    log = HEADER + CRATES + record(notes | plain) + record({"crate:0": None}) + record({"crate:9": {}})[:-1]
    folder = tmp_path / "data"
    folder.mkdir()
    files = {folder / "shop.libredb": log, folder / "shop.libredb.lock": b"held"}
    for file, content in files.items():
        file.write_bytes(content)
    found = await schema(f"libredb:///{folder}/shop.libredb")
    assert {each.name for each in engine.read_file(f"{folder}/shop.libredb")} == set(found)
    assert {name: count(each) for name, each in found.items()} == {"*": 1, "crate": 3, "note": 2, "odd": 0, "seen:*": 2}
    assert (types(found["crate"]), found["crate"].keys[0].fields) == (COLUMNS, ["id"])
    assert types(found["note"]) == {"by": "object", "by.name": "string"}
    assert "unknown" in found["odd"].note
    assert "ann" not in str(found)
    assert {file: file.read_bytes() for file in folder.iterdir()} == files


@given(TRANSACTIONS, st.integers(0, 200))
def test_a_log_cut_anywhere_gives_the_transactions_that_are_whole(transactions, cut):
    log, expected = HEADER, {}
    for changes in transactions:
        log += record(changes)
        if len(log) <= cut:
            expected |= changes
    assert replay(log[:cut]) == {key.encode(): value for key, value in expected.items() if value is not None}


def test_a_file_with_no_header_or_with_a_damaged_last_record_is_read():
    assert replay(CRATES) == replay(HEADER + CRATES) == replay(HEADER + CRATES + record({"a": b"b"})[:-1] + b"c")


@pytest.mark.parametrize(
    ("log", "problem"),
    [
        (b"SQLite format 3\0" + bytes(100), "not a LibreDB database"),
        (bytes(100), "not a LibreDB database"),
        (b"LRDB\0\2\0\0", "format version 2"),
        (HEADER + CRATES.replace(b"relational", b"RELATIONAL"), "damaged at byte 8"),
        (HEADER + framed(b"\7\0\0\0\0"), "malformed"),
        (HEADER + framed(b"\1\0\0\0\7a"), "malformed"),
    ],
)
def test_what_cannot_be_trusted_is_refused(log, problem):
    with pytest.raises(Unreadable, match=problem):
        replay(log)


@pytest.mark.parametrize(("size", "problem"), [(None, "cannot be read"), (9, "not a LibreDB"), (2**28 + 1, "256 MiB")])
def test_a_file_that_cannot_be_read_is_named(size, problem, tmp_path):
    if size:
        with (tmp_path / "a.libredb").open("wb") as file:
            file.truncate(size)
    with pytest.raises(ActionFailed, match=f"a.libredb .*{problem}"):
        engine.read_file(str(tmp_path / "a.libredb"))
