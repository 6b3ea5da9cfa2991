"""Drives the Observatory in a real Chromium."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from support.processes import wait_for
from wakeful.app.service.auth import sign_in_link
from wakeful.app.service.console.pages import PAGE_ROUTERS

PAGES = [route.path for router in PAGE_ROUTERS for route in router.routes]
HTML = '"></textarea></title><img src=x onerror=alert(1)><i id=planted>'
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    """Playwright runs an event loop in this thread until the block ends, which no async test may meet."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE) as browser,
    ):
        yield browser


@contextmanager
def signed_in(browser, service, **view):
    """The chat, once it is listening. `page.errors` gathers what the browser complains of."""
    with browser.new_context(base_url=service.url, **{"timezone_id": "UTC", **view}) as context:
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.errors = []
        page.on("console", lambda message: page.errors.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        visit(page, sign_in_link(service.mind, service.url))
        yield page


def visit(page, address):
    """The stream's first event makes a page fetch itself, so by then it hears all that follows."""
    with page.expect_response(lambda response: response.request.resource_type == "fetch"):
        page.goto(address)


def say(page, text):
    page.get_by_label("Message", exact=True).fill(text)
    page.keyboard.press("Enter")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def expect_refusal(page, status):
    """Chromium reports each refused request as an error."""
    wait_for(lambda: page.title() and page.errors)
    assert f"status of {status}" in page.errors.pop()


def forgive_outage(page):
    page.errors[:] = [error for error in page.errors if "net::ERR_" not in error]
