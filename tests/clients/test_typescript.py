"""The TypeScript client, as installed: its own tests in Node, and a game in a browser."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tests.clients.installs import TYPESCRIPT_CLIENT, node_project, run, tarball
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


@pytest.mark.parametrize("suite", SUITES)
def test_in_node(suite, proxy, strict_server, app_server, redis_server, staging_url):
    command = ("node", "--test-reporter=tap", node_project() / f"{suite}.js")
    servers = {
        "STRICT_SEVENS_URL": strict_server.url,
        "APP_SEVENS_URL": app_server.url,
        "STAGING_URL": staging_url,
        "STORE_URL": redis_server.url,
    }
    report = run(*command, url=proxy.url, **servers)
    assert re.search(r"^# pass [1-9]", report, re.M)


def test_in_a_browser_on_another_origin(server):
    files = partial(SimpleHTTPRequestHandler, directory=node_project())
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as site, sync_playwright() as playwright:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(f"http://127.0.0.1:{site.server_port}/")
            assert page.evaluate(IN_A_PAGE, server.url) == ["no_hand_in_play", "game_ended", True]
        finally:
            site.shutdown()


def test_in_a_page_of_the_server_a_relative_url_will_do(server):
    modules = node_project() / "node_modules"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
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
