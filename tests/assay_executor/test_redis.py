from string import ascii_lowercase

from assay_executor.redis import engine, readings
from tests.support.certificates import Authority
from tests.support.engines.redis import admin, port, start, url
from tests.support.executors import kind
from tests.support.investigations import investigating
from tests.support.programs import eventually, free_port
from tests.support.surveys import count, failure, reading, schema, types


async def test_seventeen_prefixes_are_called_key_patterns_from_a_bounded_scan():
    admin(1).mset({f"kind_{letter}:{n}": "ann" for letter in ascii_lowercase[:17] for n in range(3)})
    async with investigating(url(1), ["```\nGET kind_a:1\n```"]) as assay:
        await assay.ask("What is in kind_a?", mode="MODE_PLANNING")
    prompt = str(assay.model.requests[0].messages)
    assert "17 key patterns" in prompt
    assert "groupings derived from a bounded scan, not keys" in prompt
    assert "kind_a:* (~3 rows)" in prompt


async def test_no_id_address_or_value_leaves_a_key_or_a_hash():
    with admin(2) as keys:
        for person in ("ann", "bob"):
            keys.hset(f"user:{person}", mapping={"city": "ann", f"likes_{person}": 1})
            keys.mset({f"{person}@example.com:{n}": 1 for n in range(3)} | {f"8812:{person}": 1, f"{person}:cart": 1})
        keys.mset({"user:ann@example.com": 1, b"\xff:1": 1, "ann": 1})
    found = await schema(url(2))
    assert {name: count(entity) for name, entity in found.items()} == {"*": 12, "user:*": 3}
    assert list(types(found["user:*"])) == ["*", "city"]
    assert "hash or string" in found["user:*"].note
    assert not any(piece in str(found) for piece in ("ann", "bob", "8812:", "example"))


async def test_a_scan_that_stops_early_gives_no_count(monkeypatch):
    admin(3).mset({f"app:job:{n}": 1 for n in range(3000)})
    assert count((await schema(url(3) + "?depth=2"))["app:job:*"]) == 3000
    monkeypatch.setattr(engine, "MAX_KEYS", 10)
    jobs = (await schema(url(3)))["app:*"]
    assert (count(jobs), "only part of the keys" in jobs.note) == (None, True)


async def test_a_role_that_may_only_scan_gets_patterns_and_no_readings():
    assert count((await schema(url(user="scanner")))["crate:*"]) == 4
    assert kind(await failure(reading(url(user="scanner"), "capacity"))) == "NOT_AVAILABLE"


async def test_readings_name_no_key():
    replica = start("--replicaof", "127.0.0.1", str(port()), "--appendonly", "yes", "--maxmemory", "100mb")
    eventually(lambda: admin().info("replication").get("slave0", {}).get("state") == "online")
    taken = {name: (await reading(url(), name))[0] for name in readings.KINDS}
    assert "crate" not in str(taken)
    assert "reader" in [row["role"] for row in taken["sessions"]]
    assert "HSET" in [row["statement_id"] for row in taken["slow_statements"]]
    assert [(row["name"], row["state"]) for row in taken["replication"]] == [(f"127.0.0.1:{replica}", "online")]
    assert taken["persistence"] == [{"store": "snapshot", "state": "ok"}]
    follower = f"redis://127.0.0.1:{replica}"
    assert (await reading(follower, "replication"))[0][0]["kind"] == "source"
    assert len((await reading(follower, "persistence"))[0]) == 3
    (memory,), _ = await reading(follower, "capacity")
    assert (memory["allowed"], memory["evicts"]) == ("100 MB", None)


async def test_tls_trusts_only_the_authority_that_is_named(tmp_path):
    tls, secure = Authority(tmp_path).issue("redis", "127.0.0.1"), free_port()
    files = ["--tls-cert-file", tls["certificate"], "--tls-key-file", tls["key"]]
    start("--tls-port", str(secure), "--tls-auth-clients", "no", *files)
    assert await schema(f"rediss://127.0.0.1:{secure}?authority={tls['authority']}") == {}
    assert kind(await failure(schema(f"rediss://127.0.0.1:{secure}"))) == "UNREACHABLE"
