from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay_executor.sampling import MAX_FIELDS, infer_fields, key_patterns

PEOPLE = ["".join(letters) for letters in product("bcdfgh", "aeiou", "klmnp")]


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ([{"a": 1}, {"a": "x"}, {"a": None, "b": None}], {"a": "number | string", "b": "null"}),
        ([{"a": [], "b": [1, {"c": True}]}], {"a": "array", "b": "array<number | object>", "b.c": "boolean"}),
        (
            [{"line1": 1, "line2": 1, "sha256": 1, "größe": 1}],
            dict.fromkeys(["größe", "line1", "line2", "sha256"], "number"),
        ),
        ([{"m": {"ann@example.com": {"n": 1}}}], {"m": "object", "m.*": "object", "m.*.n": "number"}),
        ([{"m": {"2026-01-01": 1, "8812": 1, "Ann Lee": 1, "ann": 1}}], {"m": "object", "m.*": "number"}),
        ([{"m": {f"user{n}": 1 for n in range(9)}}], {"m": "object", "m.*": "number"}),
        ([{"m": {name: 1, "all": 1}} for name in PEOPLE[:3]], {"m": "object", "m.*": "number", "m.all": "number"}),
        ([{"m": {name: 1}} for name in PEOPLE[:20] * 3], {"m": "object", "m.*": "number"}),
        ([{"m": dict.fromkeys(PEOPLE, 1)}], {"m": "object", "m.*": "number"}),
        ([{"id": 1, name: 1} for name in PEOPLE], {"*": "number", "id": "number"}),
        ([{"id": 1, "n": 1, "64b7f3a2c9e77a0012ab34cd": 1}], {"*": "number", "id": "number", "n": "number"}),
    ],
)
def test_fields(documents, expected):
    assert {field.name: field.type for field in infer_fields(documents)} == expected


def test_depth_and_width_are_bounded():
    deep = {}
    for _ in range(2000):
        deep = {"a": deep}
    assert len(infer_fields([deep])) == 6
    names = [field.name for field in infer_fields([{name: dict.fromkeys(PEOPLE[:9], 1) for name in PEOPLE}])]
    assert len(names) == MAX_FIELDS
    assert set(PEOPLE) < set(names)


@settings(max_examples=30)
@given(st.lists(st.emails() | st.uuids().map(str) | st.integers(1000).map(str), min_size=1, max_size=5))
def test_no_id_or_address_becomes_a_name(values):
    documents = [{"m": dict.fromkeys(values, value)} for value in values * 2]
    assert {field.name for field in infer_fields(documents)} == {"m", "m.*"}
    keys = [key for value in values for n in "12" for key in (f"{value}:{n}", f"user:{value}:{n}")]
    assert set(key_patterns(keys, depth=3)) == {"*", "user:*"}


@pytest.mark.parametrize(
    ("keys", "depth", "expected"),
    [
        (["user:ann:a", "user:ann:b", "s3:a", "s3:b", "ann:cart", "flag"], 1, {"user:*": 2, "s3:*": 2, "*": 2}),
        (["user7:a", "user7:b", "user8:a", "user8:b"], 1, {"*": 4}),
        (["app:job:1", "app:job:2", "app:7:1", "app:7:2"], 2, {"app:job:*": 2, "app:*": 2}),
        (
            [f"{name}:{n}" for name in [*PEOPLE, "job"] for n in range(50 if name == "job" else 2)],
            1,
            {"*": 300, "job:*": 50},
        ),
    ],
)
def test_key_patterns(keys, depth, expected):
    assert {name: len(members) for name, members in key_patterns(keys, depth).items()} == expected
