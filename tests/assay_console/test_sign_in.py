import re

import pytest
import pytest_asyncio

from tests.support.consoles import STOCK, Visitor

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(loop_scope="module")
async def http(guarded):
    async with Visitor(guarded.url) as visitor:
        yield visitor


async def sign_in(http, subject):
    assert (await http.submit("/sign-in", token=f"token-of-{subject}")).status_code == 303


async def callback(http):
    """Where the provider sends the browser back to."""
    away = (await http.get("/sign-in/provider?next=/runs")).headers["location"]
    return (await http.get(away)).links["next"]["url"]


async def test_nobody_gets_anything_unsigned(http):
    assert (await http.open("/runs?state=failed")).headers["location"] == "/sign-in?next=%2Fruns%3Fstate%3Dfailed"
    for path in ("/", "/schema", "/modes", "/audit.jsonl", "/runs/a/events", "/runs/a/report.md"):
        assert (await http.get(path)).status_code == 401, path
    assert (await http.submit("/query", connection="shop", statement=STOCK)).status_code == 401


@pytest.mark.parametrize("token", ["", "token-of-nobody", "two words", "a;b", "tökén", "x" * 4001])
async def test_a_bad_token_is_not_kept(http, token):
    response = await http.submit("/sign-in", token=token)
    assert (response.status_code, "Not signed in" in response.text) == (401, True)
    assert "assay-token" not in http.cookies


@pytest.mark.parametrize(
    ("wanted", "given"),
    [
        ("/runs?page=2", "/runs?page=2"),
        ("//a.example", "/"),
        ("/\\a.example", "/"),
        ("https://a.example", "/"),
        ("/\t/a", "/"),
    ],
)
async def test_it_returns_only_to_its_own_pages(http, wanted, given):
    response = await http.submit("/sign-in", token=" token-of-ben\n", next=wanted)
    assert response.headers["location"] == given
    assert response.headers["set-cookie"] == "assay-token=token-of-ben; HttpOnly; Path=/; SameSite=Lax"


async def test_it_acts_as_the_caller_and_no_more(http):
    await sign_in(http, "ben")
    started = await http.submit("/runs", connection="shop", objective="List the crates")
    run = re.search(r'data-id="(\w+)"', started.text)[1]
    await http.submit("/query", connection="shop", statement=STOCK)
    page = (await http.open("/")).text
    assert ("vault" in page, "Audit" in page) == (False, False)
    assert [(await http.get(path)).status_code for path in ("/audit", "/audit.jsonl")] == [403, 403]

    await sign_in(http, "cai")
    for part in ("", "/events", "/report.json", "/charts"):
        assert (await http.get(f"/runs/{run}{part}")).status_code in (403, 404), part
    assert run not in (await http.open("/runs")).text

    await sign_in(http, "ida")
    assert STOCK in (await http.open("/audit?actor=ben")).text
    assert (await http.open("/")).headers["location"] == "/audit"
    await http.submit("/sign-out")
    assert (await http.get("/audit")).status_code == 401


async def test_a_code_is_good_once_and_in_the_browser_that_asked(http, guarded):
    back = await callback(http)
    async with Visitor(guarded.url) as other:
        assert "was not begun in this browser" in (await other.get(back)).text
        own = await callback(other)
        swapped = re.sub(r"code=\w+", re.search(r"code=\w+", await callback(http))[0], own)
        assert "invalid_grant" in (await other.get(swapped)).text
        assert "assay-token" not in other.cookies
    back = await callback(http)
    assert (await http.get(back)).headers["location"] == "/runs"
    assert "sso:ana" in (await http.open("/runs")).text
    assert (await http.get(back)).status_code == 401


async def test_a_providers_refusal_is_shown(http):
    back = re.sub(r"code=\w+", "error=access_denied", await callback(http))
    assert "The provider refused: access_denied" in (await http.get(back)).text


@pytest.mark.parametrize(
    ("changed", "words"),
    [({"issuer": "https://other.example"}, "calls itself"), ({"token_endpoint": "http://other.example"}, "https")],
)
async def test_a_provider_that_is_not_what_was_configured(http, guarded, monkeypatch, changed, words):
    monkeypatch.setattr(guarded.issuer, "discovery", guarded.issuer.discovery | changed)
    response = await http.get("/sign-in/provider")
    assert (response.status_code, words in response.text) == (502, True)
