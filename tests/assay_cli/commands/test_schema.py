"""`assay schema` on engines that have no tables."""

import pytest

from tests.support.commands import assay
from tests.support.engines import druid, redis


@pytest.mark.parametrize(
    ("engine", "phrases"),
    [
        (redis, ["crate:* key pattern 4", "grouping the keys that a bounded scan reached", "most sampled hashes"]),
        (druid, ["druid.crate datasource 4"]),
    ],
    ids=["redis", "druid"],
)
def test_it_follows_the_engines_traits(request, engine, phrases):
    shown = " ".join(assay("schema", "--db", engine.database(request.getfixturevalue)).out.split())
    assert [phrase for phrase in phrases if phrase not in shown] == []
    assert "table" not in shown
