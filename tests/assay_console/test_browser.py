"""The console in Chromium."""

import re

import pytest
import pytest_asyncio
from axe_playwright_python.base import AXE_SCRIPT
from playwright.async_api import async_playwright, expect

from assay_console import service
from tests.support.consoles import MARKUP, QUESTION, STOCK
from tests.support.programs import program

pytestmark = pytest.mark.asyncio(loop_scope="module")
expect.set_options(timeout=45_000)

FLAGS = "gpu quic background-networking component-update sync"
SERIOUS_FINDINGS = """async (options) => (await axe.run({...options, resultTypes: ["violations"]})).violations
    .filter((each) => ["serious", "critical"].includes(each.impact))
    .flatMap((each) => each.nodes.map((node) => `${each.id}: ${node.html}`))"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def tab(console):
    """One for all the tests, as each new one starts a process."""
    path, flags = program("chromium"), ["--no-first-run", *(f"--disable-{flag}" for flag in FLAGS.split())]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=flags)
        page = await browser.new_page(base_url=console.url, reduced_motion="reduce")
        page.problems = []
        page.on("pageerror", lambda error: page.problems.append(error))
        page.on("dialog", lambda dialog: page.problems.append(dialog))
        page.on("console", lambda said: "Content Security Policy" in said.text and page.problems.append(said.text))
        yield page
        await browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def page(tab, console):
    """A script's error, a dialog or a breach of the content security policy fails the test."""
    tab.problems.clear()
    await tab.set_viewport_size({"width": 1400, "height": 900})
    yield tab
    console.hold = None
    await tab.goto("/healthz")
    await tab.evaluate("localStorage.clear(), sessionStorage.clear()")
    await tab.context.clear_cookies()
    assert tab.problems == []


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


async def ask(page, question, mode="Planning"):
    await page.get_by_role("radio", name=mode).check()
    await page.get_by_label("Question").fill(question)
    await page.get_by_label("Question").press("Enter")
    await expect(page.locator("#run h3")).to_have_text(question)


async def expect_whole_timeline(page):
    """Each line once, and in order."""
    await expect(page.locator("#status")).to_have_text("Partly answered")
    await expect(page.locator("#timeline li").last).to_contain_text("ended")
    labels = await page.locator("#timeline strong").all_text_contents()
    assert [label for label in labels if re.fullmatch(r"schema|E1|chart|turn [12]", label)] == [
        *("schema", "turn 1", "E1", "turn 2", "chart")
    ]


async def serious_findings(page):
    """Dark differs from light only in its colours."""
    found = []
    await page.evaluate(AXE_SCRIPT)
    for scheme, options in (("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}), ("light", {})):
        await page.emulate_media(color_scheme=scheme)
        found += [(scheme, finding) for finding in await page.evaluate(SERIOUS_FINDINGS, options)]
    return found


async def test_from_a_plan_to_a_checked_report(page):
    await page.goto("/")
    editor, results = page.get_by_label("Statement"), page.locator("#results")
    await expect(page.get_by_role("radio", name="Planning")).to_be_checked()
    await ask(page, "List the crates")
    await expect(page.locator("#outcome")).to_contain_text("Read · not run")
    await expect(editor).to_be_empty()
    await button(page, "Apply to editor").click()
    await expect(editor).to_have_value(STOCK)
    await button(page, "Explain").click()
    await expect(page.locator("#explain")).to_contain_text("SCAN crate")
    await button(page, "Run").click()
    await expect(results).to_contain_text("3 rows")

    await page.get_by_label("Follow up run").uncheck()
    await ask(page, QUESTION, "Agent")
    await expect_whole_timeline(page)
    supports = ["figures found in the evidence"] * 2 + ["not supported by the evidence"]
    await expect(page.locator(".claim .support")).to_have_text(supports)
    await expect(page.locator("#meters")).to_contain_text(re.compile(r"Calls\s+1 / 30"))
    await expect(results.locator("mark")).to_have_count(0)
    await button(page, "Show E1 in results").nth(1).click()
    await expect(results.locator("mark")).to_have_text(["740"])
    await expect(page.locator(".claim:has([aria-current])")).to_contain_text("740")
    await expect(results).to_contain_text(re.compile(r"Agent run #\d+ · read-only"))
    await expect(page.locator("#rail table")).to_have_count(0)
    async with page.expect_download() as download:
        await results.get_by_role("link", name="CSV").click()
    saved = (await (await download.value).path()).read_bytes()
    assert saved == f"label,qty\r\npears,1250\r\n{MARKUP},740\r\n'=1+1,\r\n".encode()
    await button(page, "Show the chart").click()
    await expect(page.locator("#charts img")).not_to_have_js_property("naturalWidth", 0)

    await ask(page, "Empty the crates")
    await expect(page.locator("#outcome")).to_contain_text("Write · would change the database")
    await page.get_by_role("link", name="follows an earlier run").click()
    await expect(page.locator("#run h3")).to_have_text(QUESTION)
    await expect(editor).to_have_value(STOCK)


async def test_markup_stays_text(page, run):
    await page.goto(f"/runs/{run.id}")
    await page.locator(".entity summary", has_text=MARKUP).click()
    await expect(page.locator(".entity[open] li")).to_contain_text("<b>bold</b>")
    await button(page, "Show in results").click()
    await expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
    await expect(page.locator("#outcome")).to_contain_text("Next is <b>this</b>")
    await page.get_by_label("Statement").fill(f'SELECT "<b>nope</b>" FROM "{MARKUP}"')
    await button(page, "Run").click()
    await expect(page.locator("#results .notice")).to_contain_text("<b>nope</b>")
    await expect(page.locator("#workspace :is(b, img)")).to_have_count(0)


async def test_a_refresh_a_pause_and_a_note_mid_run(page, console):
    hold = console.hold_the_model()
    await page.goto("/")
    await ask(page, QUESTION, "Agent")
    await hold.reached.wait()
    await page.reload()
    await expect(page.locator("#timeline")).to_contain_text("E1")
    await expect(page.locator("#meters")).to_contain_text("progressing")
    await button(page, "Pause").click()
    await expect(page.locator("#status")).to_have_text("Paused")
    await expect(button(page, "Resume")).to_be_focused()
    assert await serious_findings(page) == []
    hold.release.set()
    await page.get_by_label("Note for the model").fill("Mind the plums")
    await page.get_by_label("Note for the model").press("Enter")
    await expect_whole_timeline(page)
    await expect(page.locator("#timeline")).to_contain_text("by local: Mind the plums")


async def test_a_restart_mid_run(page, console, monkeypatch):
    monkeypatch.setattr(service, "_PATIENCE_SECONDS", 0.5)
    hold = console.hold_the_model()
    await page.goto(f"/runs/{(await console.start()).id}")
    await hold.reached.wait()
    await expect(page.locator("#timeline")).to_contain_text("E1")
    await console.web.aclose()
    await console.api.aclose()
    await expect(page.get_by_text("Reconnecting")).to_be_visible()
    hold.release.set()
    async with page.expect_response(lambda response: "/events" in response.url and response.status == 503):
        await console.start_web()
    await console.start_api()
    await expect_whole_timeline(page)
    await expect(page.get_by_text("Reconnecting")).to_be_hidden()


async def test_by_keyboard_alone(page, console):
    async def tab_to(target, key="Tab"):
        element = await target.element_handle()
        for _ in range(40):
            await page.keyboard.press(key)
            if await element.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"{target} cannot be reached")

    hold = console.hold_the_model()
    await page.goto("/")
    await tab_to(page.get_by_role("searchbox"))
    await page.keyboard.type("abe")
    await expect(page.locator(".entity summary")).to_have_text(["crate"])
    await tab_to(page.get_by_label("Statement"))
    await page.keyboard.type("DELETE FROM crate")
    await page.keyboard.press("Control+Enter")
    await expect(page.locator("#results")).to_contain_text("Denied: not a read")
    await page.keyboard.press("Tab")
    await page.keyboard.press("ArrowLeft")
    await expect(page.locator("#charts")).to_contain_text("No charts")

    divider = page.get_by_role("separator")
    await tab_to(divider)
    for key, width in (("ArrowLeft", 440), ("Home", 300), ("ArrowRight", 300)):
        await page.keyboard.press(key)
        assert (await page.locator("#rail").bounding_box())["width"] == width

    await tab_to(page.get_by_role("radio", name="Planning"))
    await page.keyboard.press("ArrowRight")
    await page.keyboard.press("Shift+Tab")
    await page.keyboard.type(f"{QUESTION}\n")
    await expect(page.locator("#timeline")).to_contain_text("E1")
    await tab_to(button(page, "Show in results"), "Shift+Tab")
    await page.keyboard.press("Enter")
    await expect(page.locator("#results")).to_contain_text("pears")
    await tab_to(button(page, "Cancel"))
    await page.keyboard.press("Enter")
    await expect(page.locator("#status")).to_have_text("Cancelled")
    hold.release.set()


async def test_the_rail_is_dragged_and_stays_so(page):
    await page.goto("/")
    await page.get_by_role("separator").hover()
    await page.mouse.down()
    await page.mouse.move(800, 400)
    await page.mouse.up()
    await page.reload()
    assert (await page.locator("#rail").bounding_box())["width"] == 600


async def test_where_agent_mode_is_off_it_offers_planning(page):
    await page.goto("/")
    await page.locator("#connections summary").click()
    await page.get_by_role("link", name="vault").click()
    await page.wait_for_url("**/?connection=vault")
    await page.get_by_role("radio", name="Agent").check()
    await expect(page.locator("#modes")).to_contain_text("Agent mode is off for vault")
    await button(page, "Use Planning").click()
    await expect(page.get_by_role("radio", name="Planning")).to_be_checked()
    await expect(page.locator("#modes")).to_be_empty()


async def test_on_a_phone_the_rail_is_a_drawer(page, run):
    await page.set_viewport_size({"width": 360, "height": 700})
    await page.goto(f"/runs/{run.id}")
    await button(page, "Show E1 in results").first.click()
    await expect(page.locator("#rail")).to_be_hidden()
    await expect(page.locator("#results mark")).to_be_in_viewport()
    await button(page, "Agent").click()
    await expect(button(page, "Ask")).to_be_in_viewport()
    assert await serious_findings(page) == []
    await page.keyboard.press("Escape")
    await expect(button(page, "Agent")).to_be_focused()
    for path in ("/", "/runs", "/audit"):
        await page.goto(path)
        assert await page.evaluate("document.documentElement.scrollWidth") == 360, path


async def test_axe_finds_nothing_serious(page, run):
    await page.goto(f"/runs/{run.id}")
    await page.locator(".entity summary", has_text="crate").click()
    await button(page, "Show E1 in results").first.click()
    await expect(page.locator("#results mark")).to_be_visible()
    assert await serious_findings(page) == []
    for path in ("/runs", f"/audit?run={run.id}", "/sign-in"):
        await page.goto(path)
        assert await serious_findings(page) == [], path


async def test_a_shared_link_opens_after_signing_in(page, guarded):
    url = guarded.url.replace("127.0.0.1", "localhost")  # so that the provider is another site
    await page.goto(f"{url}/runs?state=failed")
    await page.get_by_role("link", name="single sign-on").click()
    await page.get_by_role("link", name="Allow").click()
    await expect(page.get_by_label("State")).to_have_value("failed")
    await expect(page.get_by_role("banner")).to_contain_text("sso:ana")
    assert await page.evaluate("document.cookie") == ""

    await button(page, "Sign out").click()
    await page.get_by_label("paste a token").fill("token-of-ben")
    await page.keyboard.press("Enter")
    await expect(page.locator(".entity")).to_have_count(3)
    await page.context.clear_cookies(name="assay-token")
    await page.get_by_role("searchbox").fill("crate")
    await expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
