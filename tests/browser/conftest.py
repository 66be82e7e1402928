"""Real Chromium. Every page fails its test on a console error or a request that leaves the site."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from chromium import launch, program
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright
from sample_site import rendered, sample_project
from support import canitorch

expect.set_options(timeout=30_000)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


# By module, since Playwright keeps an event loop running that other tests must not find.
@pytest.fixture(scope="module")
def browser():
    if not program():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def sample_site(tmp_path_factory):
    return rendered(sample_project(tmp_path_factory.mktemp("a sample")))


@pytest.fixture(scope="session")
def real_site(tmp_path_factory):
    """This project's own site, rendered once for all workers."""
    own = tmp_path_factory.getbasetemp()
    site = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "real-site"
    with FileLock(site.with_suffix(".lock")):
        if not site.exists():
            canitorch("report", "--out", site)
    return site


@pytest.fixture(scope="session")
def served(sample_site):
    """The address of the sample, under a sub-path of a loopback server."""
    handler = partial(QuietHandler, directory=sample_site.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/reports/site"
        server.shutdown()


@pytest.fixture
def visit(browser, sample_site):
    """Opens a page: of the sample as a file, unless another folder or address is given."""
    contexts, problems = [], []

    def visit(path, site=sample_site, **options):
        base = site if isinstance(site, str) else site.as_uri()
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("console", lambda each: each.type == "error" and problems.append(each.text))
        page.on("pageerror", problems.append)
        page.on(
            "request", lambda each: each.url.startswith(f"{base}/") or problems.append(each.url)
        )
        page.goto(f"{base}/{path}")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not problems
