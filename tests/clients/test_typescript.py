"""The TypeScript client, as installed: its own tests in Node, and a game in a browser."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tests.clients.installs import TYPESCRIPT_CLIENT, node_project, run
from tests.harness.api import SPEC

SUITES = sorted(path.stem for path in (TYPESCRIPT_CLIENT / "test").glob("*.test.ts"))

IN_A_PAGE = """async (url) => {
  const { Sevens, Conflict } = await import("/node_modules/sevens-client/dist/index.js");
  const game = await new Sevens(url).createGame({ seats: [{}, { bot: "random" }], seed: 1 });
  const refused = await game.pass().catch((error) => error instanceof Conflict && error.code);
  const playing = game.seat(0).run((view) => view.legal_moves.cards[0] ?? "pass");
  let last;
  for await (last of game.stream());
  return [refused, last.type, last.seat === (await playing).winner];
}"""


@pytest.mark.parametrize("suite", SUITES)
def test_in_node(suite, proxy, strict_server):
    command = ("node", "--test-reporter=tap", node_project() / f"{suite}.js")
    report = run(*command, url=proxy.url, STRICT_SEVENS_URL=strict_server.url)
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
