import os
import shutil
import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="session")
def serve(launch, llm_server, tmp_path_factory):
    """Start a real server, with a dictionary and a temporary folder of its own."""

    @contextmanager
    def running():
        home, temporary = tmp_path_factory.mktemp("served"), tmp_path_factory.mktemp("temporary")
        own = {"BYTENORM_DICTIONARY": str(home / "dictionary.tsv"), "TMPDIR": str(temporary)}
        options = ("--port", 0, "--llm-url", llm_server.url)
        with launch("serve", *options, env=os.environ | own) as server:
            try:
                server.address = server.stderr.readline().decode().split()[-1]
                server.dictionary, server.temporary = home / "dictionary.tsv", temporary
                assert server.address.startswith("http://127.0.0.1:")
                yield server
            finally:
                server.kill()

    return running


@pytest.fixture(scope="session")
def server(serve):
    """It must say nothing but where it is: requests are users' text."""
    with serve() as server:
        yield server
        server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=30) == (b"", b"")


@pytest.fixture(scope="session")
def address(server):
    return server.address


@pytest.fixture(scope="session")
def large_csv(comments):
    """15 MiB, which is minutes of work."""
    lines = "".join(
        comment.replace(",", "").replace('"', "") + "\n" for comment in comments
    ).encode()
    return b"text\n" + lines * ((15 << 20) // len(lines))


@pytest.fixture(scope="session")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("the page is tested in Chromium, which is not installed")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(
            executable_path=path, args=[only_loopback, "--no-proxy-server"]
        )


@pytest.fixture(scope="session")
def context(browser):
    return browser.new_context(locale="en-GB", permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(context, server):
    """A new tab, which must raise no error and ask nothing of any other site."""
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda sent: server.address[:-1] in sent.url or faults.append(sent.url))
    page.goto(server.address)
    expect(page.locator("#threshold")).to_contain_text("%")
    yield page
    page.evaluate("localStorage.clear()")
    page.close()
    server.dictionary.unlink(missing_ok=True)
    assert not faults
