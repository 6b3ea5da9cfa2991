"""Every page, filled by a mind that has used everything, under axe-core, at a phone's width and by keyboard."""

from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.browser import PAGES, visit
from support.lives import live

REPLY = "# Plan\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```py\nprint(1)\n```\n\n- See [the notes](https://example.org)"
PHONE, DESK = {"width": 360, "height": 740}, {"width": 1360, "height": 880}
UNREACHED = """() => [...document.querySelectorAll("main :is(a[href], button, input, select, textarea, summary)")]
    .filter((each) => each.checkVisibility() && !each.closest("svg") && !window.reached.has(each))
    .map((each) => each.outerHTML)"""


@pytest.fixture
def lived(mind, model, clock, serve):
    live(mind, model, clock).pause()
    mind.facts.set("user", "town", "Ulm")
    model.script(REPLY)
    episode = mind.ask("Who does the accounts at Acme?", attachments=["sample.png"]).episode
    model.script(RuntimeError("The provider is down"))
    with pytest.raises(Exception, match="is down"):
        mind.ask("Are you there?")
    asked = {"query": "accounts", "subject": "stand-up", "attribute": "room", "episode": episode, "name": "Acme"}
    query = urlencode({**asked, "record": "m1"})
    return serve(mind), [f"{page}?{query}" for page in PAGES if page not in ("/ui/", "/ui/frame")] + ["/ui/facts"]


def serious_findings(page):
    found = Axe().run(page).response["violations"]
    return [
        (each["id"], node["html"])
        for each in found
        for node in each["nodes"]
        if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(("theme", "size"), [("light", PHONE), ("dark", DESK)])
def test_axe_finds_nothing_serious_and_no_page_is_too_wide(lived, open_page, theme, size):
    service, addresses = lived
    page, findings = open_page(service, color_scheme=theme, viewport=size), {}
    for address in [*addresses, "/ui/sign-in"]:
        page.goto(address)
        findings[address] = serious_findings(page)
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"], address
    page.goto("/ui/erase")
    page.get_by_role("button", name="Erase everything…").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    findings["the dialog"] = serious_findings(page)
    assert {place: found for place, found in findings.items() if found} == {}


def test_the_tab_key_reaches_every_control(lived, open_page):
    service, addresses = lived
    page = open_page(service)
    for address in addresses:
        visit(page, address)
        page.evaluate("window.reached = new Set(); addEventListener('focusin', ({ target }) => reached.add(target))")
        page.get_by_role("link", name="Skip to the page").press("Enter")
        for _ in range(page.locator("main :is(a, button, input, select, textarea, summary, [tabindex])").count() + 8):
            page.keyboard.press("Tab")
        assert page.evaluate(UNREACHED) == [], address
