"""Whatever the browser complains of, such as a breach of the CSP, fails the test."""

import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from support.browser import CHROMIUM, chromium, signed_in

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    with chromium() as running:
        yield running


@pytest.fixture
def open_page(browser, serve):
    """Signs in to a service. The pages are closed before any service is."""
    with ExitStack() as stack:
        pages = []

        def open_(service, **view):
            pages.append(stack.enter_context(signed_in(browser, service, reduced_motion="reduce", **view)))
            return pages[-1]

        yield open_
        assert [error for page in pages for error in page.errors] == []


@pytest.fixture
def page(service, open_page):
    return open_page(service)
