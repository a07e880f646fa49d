import pytest

from assay_runtime.errors import SetupError
from assay_runtime.settings import Config

SHOP = "connections:\n  shop:\n    url: postgresql://reader:hunter2@db/shop\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "assay.yaml"


def loaded(path, text, **overrides):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return Config(path, overrides).current


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SHOP + "    agnet: true", "connections.shop: unknown key 'agnet'; did you mean 'agent'?"),
        (SHOP + "zzz: 1", "top level: unknown key 'zzz'; expected one of: store, addresses"),
        (SHOP + "    agent: perhaps", "connections.shop.agent: Input should be a valid boolean"),
        (SHOP + "    deny_operations: [profile.tabel]", "'profile.table'"),
        (SHOP + "    limits: {rows: -1}", "limits.rows: Input should be greater than 0"),
        (SHOP + "    limits: {run_seconds: soon}", "a duration such as"),
        (SHOP + "    hide: staff.email", "connections.shop.hide: expected a list"),
        (SHOP + "    hide: [a]\n    hide: [b]", "line 5: the key 'hide' stands twice"),
        (SHOP + "    url_file: x", "either url or url_file"),
        ("connections:\n  shop: postgresql://reader:hunter2@db/shop", "connections.shop: expected keys"),
        (SHOP.replace("shop:", "my shop:"), "letters, digits"),
        (
            SHOP.replace("    url", "\turl"),
            "line 3: found character '\\t' that cannot start any token. Indent with spaces",
        ),
        (SHOP + "model:\xa0a\n  name: b", "no-break spaces"),
        (SHOP + "model:\n  name:\xa0a", "line 5: a key needs a space after its colon. The file has no-break"),
        (SHOP + "    hide: [*.email]", "Put quotes around"),
        (SHOP.replace("url: ", "url: [") + "a: b", "line 4"),
        ("- a list", "expected keys such as"),
        ("[" * 5000, "not YAML text"),
        (b"store: caf\xe9", "not YAML text"),
        ("#" * 2_000_000, "larger than"),
    ],
    ids=lambda value: ascii(value[-20:]),
)
def test_a_mistake_is_named_and_no_password_is_shown(path, text, message):
    with pytest.raises(SetupError) as caught:
        loaded(path, text)
    assert message in str(caught.value)
    assert "hunter2" not in str(caught.value)


def test_a_missing_file_is_named(path):
    with pytest.raises(SetupError, match=r"assay\.yaml: No such file"):
        Config(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(path, encoding):
    assert loaded(path, SHOP.replace("\n", "\r\n").encode(encoding)) == loaded(path, SHOP)


def test_durations_paths_and_empty_keys(path):
    settings = loaded(path, f"model:\nretention: {{runs: 2d}}\n{SHOP}    password_file: secret\n    hide:\n")
    assert settings.retention.runs == 172_800
    assert settings.connections["shop"].password_file == path.parent / "secret"
    assert "hunter2" not in repr(settings)


def test_flags_override_the_environment_which_overrides_the_file(path, monkeypatch):
    monkeypatch.setenv("ASSAY_MODEL", "openai/b")
    monkeypatch.setenv("ASSAY_RUNS__CAPACITY", "2")
    monkeypatch.setenv("ASSAY_CONNECTIONS__MY_SHOP__HIDE", "[staff.email, 'payroll.*']")
    text = f"model: {{name: openai/a, probe: false}}\n{SHOP.replace('shop:', 'My-Shop:')}"
    settings = loaded(path, text, runs={"capacity": 3})
    assert (settings.model.name, settings.model.probe, settings.runs.capacity) == ("openai/b", False, 3)
    assert settings.connections["My-Shop"].hide == ("staff.email", "payroll.*")


def test_an_edit_takes_hold_and_a_broken_one_does_not(path):
    path.write_text(SHOP)
    config = Config(path)
    assert config.current is config.current
    path.write_text(SHOP + "agent: false")
    edited = config.current
    assert not edited.agent
    for spoil in (lambda: path.write_text("agnet: true"), lambda: path.write_text(""), path.unlink):
        spoil()
        assert config.current is edited
