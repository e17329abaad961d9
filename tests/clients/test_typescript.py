"""The TypeScript client, as installed: its own tests in Node, and a game in a browser."""

import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tests.clients.installs import TYPESCRIPT_CLIENT, node_project, run, tarball
from tests.clients.proxy import Proxy
from tests.harness.api import SPEC

SUITES = sorted(path.stem for path in (TYPESCRIPT_CLIENT / "test").glob("*.test.ts"))

IN_A_PAGE = """async (url) => {
  const { Sevens, Conflict } = await import("/node_modules/sevens-client/dist/index.js");
  const game = await new Sevens(url).createGame({ seats: [{}, { bot: "random" }], seed: 1 });
  const refused = await game.pass().catch((error) => error instanceof Conflict && error.code);
  const playing = game.seat(0).run((view) => view.legal_moves.cards[0] ?? "pass");
  let last, view;
  const socket = await game.connect();
  for await (view of socket);
  socket.close();
  for await (last of game.stream());
  return [refused, last.type, last.seat === (await playing).winner && last.seat === view.winner];
}"""
REDIRECTED = """async (url) => {
  const { Sevens } = await import("/node_modules/sevens-client/dist/index.js");
  return new Sevens(url).game("any").catch((error) => error.detail);
}"""


@pytest.fixture(scope="module")
def in_node(server, strict_server, app_server, redis_server, staging_url):
    """Each suite's report. They mostly wait, so they run side by side, each with its own proxy."""
    project = node_project()
    servers = {
        "STRICT_SEVENS_URL": strict_server.url,
        "APP_SEVENS_URL": app_server.url,
        "STAGING_URL": staging_url,
        "STORE_URL": redis_server.url,
    }

    def report(suite):
        with Proxy(server) as proxy:
            command = "node", "--test-reporter=tap", project / f"{suite}.js"
            return run(*command, url=proxy.url, **servers)

    with ThreadPoolExecutor(4) as threads:
        yield {suite: threads.submit(report, suite) for suite in SUITES}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.mark.parametrize("suite", SUITES)
def test_in_node(in_node, suite):
    assert re.search(r"^# pass [1-9]", in_node[suite].result(), re.M)


def test_in_a_browser_on_another_origin(server, browser):
    files = partial(SimpleHTTPRequestHandler, directory=node_project())
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as site, Proxy(server) as proxy:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        try:
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{site.server_port}/")
            assert page.evaluate(IN_A_PAGE, server.url) == ["no_hand_in_play", "game_ended", True]
            proxy.plan("redirect", on="GET", location="/moved")
            assert "redirects elsewhere" in page.evaluate(REDIRECTED, proxy.url)
        finally:
            site.shutdown()


def test_in_a_page_of_the_server_a_relative_url_will_do(server, browser):
    modules = node_project() / "node_modules"
    page = browser.new_page(bypass_csp=True)
    page.route(
        "**/node_modules/**",
        lambda route: route.fulfill(path=modules / route.request.url.split("node_modules/")[1]),
    )
    page.goto(f"{server.url}/")
    assert page.evaluate(IN_A_PAGE, "/") == ["no_hand_in_play", "game_ended", True]


def test_in_commonjs(server):
    assert run("node", node_project() / "commonjs.cjs", url=server.url) == "finished ok\n"


@pytest.mark.parametrize("tool", [["attw"], ["publint", "run", "--strict"]], ids=lambda it: it[0])
def test_the_package_suits_every_kind_of_project(tool):
    name, *arguments = tool
    report = run(TYPESCRIPT_CLIENT / "node_modules/.bin" / name, *arguments, tarball())
    assert re.search("No problems found|All good", report)


def test_the_client_calls_every_operation_of_the_api():
    source = "".join(path.read_text() for path in (TYPESCRIPT_CLIENT / "src").glob("*.ts"))
    operations = {
        operation["operationId"]
        for path, methods in SPEC["paths"].items()
        for method, operation in methods.items()
        if path.startswith("/v1/") and method != "parameters"
    }
    assert operations <= set(re.findall(r"(?:api\.|await )(\w+)\(", source))


def test_the_source_is_formatted():
    assert "All matched files" in run("npm", "run", "lint", cwd=TYPESCRIPT_CLIENT)


def test_the_lock_file_holds_no_download_address():
    assert '"resolved"' not in (TYPESCRIPT_CLIENT / "package-lock.json").read_text()
