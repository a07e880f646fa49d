import re
import sys
import tomllib

import pytest

from assay_executor.addresses import ENGINES, describe
from assay_runtime.errors import SetupError
from tests.support.programs import ROOT


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("postgres://u:k%407%2Fx%23q+%25z@h/shop\n", "postgres://u@h/shop"),
        ("'postgresql+psycopg://u:k%407%2Fx#q+%25z@h:5432/shop'", "postgresql+psycopg://u@h:5432/shop"),
        ("jdbc:postgresql://h/shop?user=u&password=k%407%2Fx%23q%2B%25z", "jdbc:postgresql://h/shop?user=u"),
        ("host=h dbname=shop user=u password='k@7/x#q+%z'", "user=u dbname=shop host=h"),
    ],
)
def test_pasted_forms_are_one_identity_and_hide_the_password(text, redacted, tmp_path):
    target = describe(text, tmp_path)
    assert (target.name, target.redacted, target.password) == ("shop", redacted, "k@7/x#q+%z")
    assert target.identity == describe("postgresql://u@h/shop?sslmode=require", tmp_path).identity
    assert "k@7" not in repr(target)


def test_whatever_changes_the_data_changes_the_identity(tmp_path):
    places = ["u@h/d", "v@h/d", "u@i/d", "u@h:1/d", "u@h/e", "u@h/d?currentSchema=s&pgbouncer=true"]
    assert len({describe(f"postgresql://{place}", tmp_path).identity for place in places}) == len(places)


@pytest.mark.parametrize(
    "form",
    ["my shop.db", "~/my shop.db", "sqlite:///my shop.db", "sqlite:///{}/my%20shop.db?mode=rwc", "file:my shop.db"],
)
def test_paths(form, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "my shop.db").touch()
    target = describe(form.format(tmp_path), tmp_path)
    assert (target.name, target.file) == ("my_shop", str(tmp_path / "my shop.db"))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("postgresql://u:zq@7/zq#q+%z@h/d", "percent-encoded"),
        ("postgresql://u:zq/zq@h/d", "percent-encoded"),
        ("postgresql://u:zq%zq@h/d", "malformed"),
        ("postgresql://u:zq", "not a number"),
        ("postgresql://h/d?password=zq&zq=zq", "malformed"),
        ("postgresql://u:zq@h/d?colour=red", "'colour'"),
        ("host=h password=zq zq", "malformed"),
        ("clickhouse://u:zq@7/zq#q+%z@h/d", "percent-encoded"),
        ("mongodb://u:12/zq?zq@h/d", "percent-encoded"),
        ("druid://u:zq", "malformed"),
        ("redis://u:zq@a..b", "malformed"),
        ("druid://u:zq@h:70000", "malformed"),
        ("couchbase://u:zq@h,i", "one host"),
        ("clickhouse://h/d?password=zq&zq=zq", "only these parameters"),
        ("clickhouse://u:zq@h/d?authority=a.pem", "needs TLS"),
        ("redis://:zq@h/zq", "number of a database"),
        ("redis://:zq@h?depth=9", "from 1 to 5"),
        ("libredb://", "must name a database file"),
        ("nosuch://u:zq@h/d", "No engine reads nosuch://"),
        ("u:zq@h/d", "no database file"),
        ("missing.db", "missing.db"),
        ("x" * 300, "too long"),
        ("sqlite:///:memory:", "must name a database file"),
        ("a\0b", "not UTF-8"),
        (" ", "empty"),
    ],
)
def test_nonsense_is_named_without_any_piece_of_a_password(text, problem, tmp_path):
    with pytest.raises(SetupError, match=re.escape(problem)) as raised:
        describe(text, tmp_path)
    assert "zq" not in str(raised.value)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "name", "redacted"),
    [
        ("clickhouse+https://u:k%407%2Fx#q+%25z@h/shop", "shop", "clickhouse+https://u@h/shop"),
        ("jdbc:clickhouse://h:1/shop?user=u&password=k%407%2Fx%23q+%25z", "shop", "jdbc:clickhouse://h:1/shop?user=u"),
        ("mongodb://u:k%407%2Fx#q+%25z@h,i:2/shop?tlsCertificateKeyFilePassword=p", "shop", "mongodb://u@h,i:2/shop"),
        ("mongodb+srv://u:k%407%2Fx#q+%25z@h.example/?w=1", "mongodb", "mongodb+srv://u@h.example/?w=1"),
        ("rediss://:k%407%2Fx#q+%25z@[::1]/2?authority=a.pem", "redis", "rediss://[::1]/2?authority=a.pem"),
        ("druid://u:k%407%2Fx#q+%25z@h", "druid", "druid://u@h"),
        ("couchbases://u:k%407%2Fx#q+%25z@h/my.shop", "my.shop", "couchbases://u@h/my.shop"),
    ],
)
def test_server_urls_hide_the_password(text, name, redacted, tmp_path):
    target = describe(text, tmp_path)
    assert (target.name, target.redacted, target.password) == (name, redacted, "k@7/x#q+%z")
    assert "k@7" not in repr(target) + str(target.options)


@pytest.mark.parametrize("scheme", ["clickhouse", "mongodb", "redis", "druid", "couchbase"])
def test_a_server_is_told_apart_by_all_but_its_password(scheme, tmp_path):
    places = ["u@h/1", "v@h/1", "u@i/1", "u@h:1/1", "u@h/2", "u:password@H/1"]
    identities = [describe(f"{scheme}://{place}", tmp_path).identity for place in places]
    assert (len(set(identities)), identities[0]) == (5, identities[-1])


@pytest.mark.parametrize("row", [row for row in ENGINES if row.extra], ids=lambda row: row.extra)
def test_a_missing_driver_names_an_extra_that_installs_it(row, monkeypatch):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    driver = re.match(r"\w+", extras[row.extra][0])[0]
    monkeypatch.delitem(sys.modules, f"{row.package}.engine", raising=False)
    for name in [driver, *(name for name in sys.modules if name.startswith(f"{driver}."))]:
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(SetupError, match=re.escape(f"pip install '.[{row.extra}]'")):
        row.engine()
