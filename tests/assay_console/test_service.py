import signal
import ssl

import httpx
import pytest

from assay_console import service
from assay_runtime.errors import SetupError
from assay_runtime.settings import Config
from assay_runtime.site import Site
from tests.support.certificates import Authority
from tests.support.commands import assay, finished, spawned
from tests.support.consoles import Visitor, console_running
from tests.support.programs import free_port
from tests.support.secured import identity, rule, secured

PUBLIC = "https://assay.example"


@pytest.mark.parametrize("given", ["", "tls", "console"])
async def test_off_loopback_it_needs_tls_and_a_name(tmp_path, given):
    settings = {"tls": Authority(tmp_path).issue("console"), "console": {"url": PUBLIC}}
    config = Config(overrides={given: settings[given]} if given else {})
    with pytest.raises(SetupError, match="off loopback it needs tls"):
        await service.serve(Site("console", config, "0.0.0.0:0")).__aenter__()


@pytest.mark.parametrize("url", ["http://assay.example", "https://assay.example/console", "assay.example"])
def test_a_url_is_an_https_origin(url):
    with pytest.raises(SetupError, match=r"console\.url"):
        Config(overrides={"console": {"url": url}})


async def test_over_tls_with_no_identity_of_its_own(tmp_path):
    async with secured(tmp_path, identity=identity(rule("ben"))) as api:
        own = {"tls": api.authority.issue("console", "127.0.0.1"), "console": {"url": "https://Assay.example:443/"}}
        site = Site("console", Config(overrides={"addresses": api.addresses, **own}), f"127.0.0.1:{free_port()}")
        assert service.url(site) == PUBLIC
        trust = ssl.create_default_context(cafile=api.authority.path)
        async with service.serve(site), Visitor(f"https://{site.listen}", verify=trust) as http:
            assert (await http.get("/", headers={"host": "assay.example"})).status_code == 401
            cookie = (await http.submit("/sign-in", token="token-of-ben")).headers["set-cookie"]
            assert cookie == "__Host-assay-token=token-of-ben; HttpOnly; Path=/; SameSite=Lax; Secure"
            assert "depot" in (await http.get("/")).text


async def test_it_serves_a_renewed_certificate_and_outlasts_a_broken_one(tmp_path):
    async def health(authority):
        trust = ssl.create_default_context(cadata=authority.ca.cert_pem.bytes().decode())
        async with Visitor(f"https://{site.listen}", verify=trust) as http:
            return (await http.get("/healthz")).text

    first = Authority(tmp_path)
    site = Site("console", Config(overrides={"tls": first.issue("console", "127.0.0.1")}), f"127.0.0.1:{free_port()}")
    async with service.serve(site):
        (tmp_path / "console.key").write_text("half written")
        assert await health(first) == "ok"
        second = Authority(tmp_path)
        second.issue("console", "127.0.0.1")
        assert await health(second) == "ok"


async def test_it_does_not_open_an_api_without_identity_to_other_machines():
    async with console_running(console={"url": PUBLIC}) as console, Visitor(console.url) as http:
        for cookie in ("", "assay-token=anything"):
            response = await http.get("/runs", headers={"cookie": cookie})
            assert (response.status_code, "needs `identity`" in response.text) == (503, True)


def test_the_demo_opens_on_its_run():
    with spawned("demo", "--console") as process:
        link = next(line for line in process.stdout if line.startswith("Console:")).split()[1]
        assert "brings in the most revenue: " in httpx.get(f"{link}/events", timeout=120, trust_env=False).text
        process.send_signal(signal.SIGINT)
        ran = finished(process)
    assert (ran.code, ran.err) == (0, "")
    assert assay("demo", "--console", "--json").code == 2
