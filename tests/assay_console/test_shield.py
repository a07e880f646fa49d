import pytest

from tests.support.consoles import STOCK

pytestmark = pytest.mark.asyncio(loop_scope="module")

ELSEWHERE = "https://elsewhere.example"


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/", {}, 200),
        ("/", {"host": "localhost:9000"}, 200),
        ("/", {"host": "elsewhere.example"}, 421),
        ("/", {"host": "127.0.0.1.elsewhere.example"}, 421),
        ("/static/main.js", {"host": "elsewhere.example"}, 421),
        ("/healthz", {"host": "a-pod:7414"}, 200),
        ("/", {"origin": ELSEWHERE}, 403),
        ("/", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 200),
        ("/", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "iframe"}, 403),
        ("/schema", {"sec-fetch-site": "same-site", "sec-fetch-dest": "image"}, 403),
        ("/nowhere", {}, 404),
    ],
)
async def test_reads(http, path, headers, status):
    response = await http.get(path, headers=headers)
    assert response.status_code == status
    policy = response.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    assert response.headers["cache-control"] == "no-store"


@pytest.mark.parametrize(
    ("origin", "token", "status"),
    [
        ("own", "own", 200),
        ("own", "", 403),
        ("own", "güess", 403),
        (None, "own", 403),
        ("null", "own", 403),
        (ELSEWHERE, "own", 403),
        ("http://127.0.0.1:1", "own", 403),
    ],
)
async def test_a_post_needs_the_origin_and_the_token(http, origin, token, status):
    own = await http.token()
    fields = {"connection": "shop", "statement": STOCK, "csrf": own if token == "own" else token}
    headers = {"origin": http.origin if origin == "own" else origin} if origin else {}
    response = await http.post("/query", data=fields, headers=headers)
    assert (response.status_code, "pears" in response.text) == (status, status == 200)


async def test_no_cookie_does_not_match_no_token(http):
    assert (await http.post("/sign-out", headers={"origin": http.origin})).status_code == 403


async def test_another_site_cannot_have_the_token_replaced(http):
    assert "set-cookie" not in (await http.post("/query", headers={"origin": ELSEWHERE})).headers


async def test_a_body_past_the_limit_is_refused(http):
    assert (await http.submit("/query", statement="x" * 2**19)).status_code == 413
