"""The pages under a path prefix, behind a password, and used from another site."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.harness.api import Api, ok
from tests.harness.processes import Server
from tests.harness.sockets import Socket
from tests.operating.test_nginx import Nginx
from tests.operating.test_wsgi import Gunicorn
from tests.web.player import only_with_long

LOGIN = {"username": "staging", "password": "hush"}


class StagingNginx(Nginx):
    """The manual's configuration, changed as it says for `/sevens/`, and with a password."""

    def __init__(self, server):
        super().__init__(server)
        (self.folder / "passwords").write_text("{username}:{{PLAIN}}{password}\n".format(**LOGIN))
        configuration = self.folder / "nginx.conf"
        location = """location /sevens/ {
            proxy_set_header X-Forwarded-Prefix /sevens;
            auth_basic staging; auth_basic_user_file passwords;"""
        text = configuration.read_text().replace("location / {", location)
        configuration.write_text(text.replace(f":{server.port};", f":{server.port}/;"))


class MountedGunicorn(Gunicorn):
    def environment(self):
        return super().environment() | {"SCRIPT_NAME": "/sevens"}


@pytest.fixture(scope="module")
def nginx():
    with Server(trusted_proxies=1) as server, StagingNginx(server) as nginx:
        yield nginx


@pytest.fixture(scope="module")
def gunicorn():
    with MountedGunicorn("--workers", "1") as server:
        yield server


@pytest.fixture(params=["nginx", "gunicorn"])
def mounted(request):
    """The address of a service under `/sevens`."""
    return f"{request.getfixturevalue(request.param).url}/sevens"


def test_addresses_keep_the_prefix(mounted):
    with Api(mounted, auth=httpx.BasicAuth(**LOGIN)) as api:
        created = api.post("/v1/games")
        assert created.headers["Location"] == f"/sevens{api.host_of(ok(created)).path}"
        assert ok(api.get("/openapi.json"))["servers"] == [{"url": "/sevens"}]
        assert api.get(mounted, follow_redirects=True).url == f"{mounted}/"


def test_a_socket_opens_under_the_prefix(nginx):
    with Api("http://{username}:{password}@127.0.0.1:{}/sevens".format(nginx.port, **LOGIN)) as api:
        host = api.create()
        with Socket(host) as socket:
            assert socket.hello()["game"]["id"] == host.id


@pytest.mark.parametrize(
    "mounted", ["nginx", pytest.param("gunicorn", marks=only_with_long)], indirect=True
)
def test_the_table_and_the_docs_work_under_the_prefix(mounted, new_player):
    player = new_player(mounted, http_credentials=LOGIN)
    player.open().button("Play now").click()
    expect(player.hand).to_have_count(13)

    for path in ("docs", "docs/"):
        operation = player.open(path).page.locator("#operations-games-createGame")
        operation.locator(".opblock-summary-control").click()
        with player.page.expect_response(f"{mounted}/v1/games") as answer:
            operation.get_by_role("button", name="Execute").click()
        assert answer.value.status == 201


@pytest.fixture
def other_site(browser, server):
    """A page on another site, since `localhost` is not `127.0.0.1`."""
    with browser.new_context(reduced_motion="reduce") as profile:
        page = profile.new_page()
        page.goto(f"http://localhost:{server.port}/healthz")
        yield page


def embed(page, url):
    markup = f'<iframe src="{url}" width="1100" height="650"></iframe>'
    page.evaluate("markup => document.body.innerHTML = markup", markup)
    return page.frame_locator("iframe")


def test_only_a_listed_site_may_show_the_table_in_an_iframe(other_site, server):
    with Server(frame_ancestors=f"http://localhost:{server.port}") as allowing:
        table = embed(other_site, allowing.url)
        table.get_by_role("button", name="Play now").click()
        expect(table.get_by_role("region", name="Your hand").get_by_role("button")).to_have_count(
            13
        )

        for blocked in (server.url, f"{allowing.url}/docs"):
            with other_site.expect_console_message(lambda said: "frame-ancestors" in said.text):
                embed(other_site, blocked)


def test_another_site_may_send_its_tracing_headers(other_site, server, api):
    host = api.create()
    seen = other_site.evaluate(
        "async ([url, headers]) => (await fetch(url, { headers })).json()",
        [server.url + host.path, {"traceparent": "00-1-1-01", "X-Sevens-Token": host.token}],
    )
    assert seen == host.view()
