"""A route added in flask-smorest's usual way gets the API's parsing, errors and documentation."""

import json

import pytest
from flask import Response, session, url_for
from flask.sessions import SecureCookieSession, SessionInterface

from sevens_service.api.framework.context import caller
from sevens_service.api.framework.smorest import Blueprint
from sevens_service.api.schemas.requests import JoinRequestSchema
from sevens_service.api.schemas.responses import HealthSchema
from sevens_service.app import create_app
from sevens_service.settings import Settings
from sevens_service.wiring import Service

blp = Blueprint("extra", __name__, url_prefix="/v1/extra")


@blp.route("/name", methods=["PUT"])
@blp.accepts("optional_token")
@blp.arguments(JoinRequestSchema)
@blp.response(200, HealthSchema)
@blp.refuses("table_full")
def put_name(body):
    return {"status": f"{body['name']} {caller().token}"}


@blp.route("/link", methods=["GET", "PUT"])
@blp.response(200, {"type": "string"})
def link():
    return Response(url_for("games.getGame", game_id="abc", _external=True))


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    app = create_app(Service(Settings(data_dir=tmp_path_factory.mktemp("data"))))
    app.extensions["flask-smorest"]["apis"][""]["ext_obj"].register_blueprint(blp)
    return app


def test_a_put_gets_its_validated_body_and_its_token(app):
    put, token = app.test_client().put, {"Authorization": "Bearer abc"}
    assert (
        put("/v1/extra/name", json={"name": "North"}, headers=token).json["status"] == "North abc"
    )
    assert put("/v1/extra/name", json={"name": 7}).json["errors"][0]["field"] == "name"


def test_a_body_or_a_query_that_a_route_does_not_declare_is_refused(app):
    put = app.test_client().put
    assert put("/v1/extra/link").status_code == 200
    assert put("/v1/extra/link", json={"a": 1}).json["code"] == "invalid_request"
    assert put("/v1/extra/link?a=1").json["code"] == "invalid_request"


def test_a_route_is_documented_with_its_errors(app):
    spec = app.extensions["flask-smorest"]["apis"][""]["ext_obj"].spec.to_dict()
    operation = spec["paths"]["/v1/extra/name"]["put"]
    assert operation["operationId"] == "putName"
    for code in ("table_full", "malformed_json", "invalid_token"):
        assert f"`{code}`" in json.dumps(operation["responses"])


def test_a_mistyped_error_code_fails_at_once():
    with pytest.raises(ValueError, match="not_yuor_turn"):
        blp.refuses("not_yuor_turn")


def test_an_external_url_has_the_requests_host_and_prefix(app):
    link = app.test_client().get("/v1/extra/link", base_url="https://example.com:8443/sevens")
    assert link.text == "https://example.com:8443/sevens/v1/games/abc"


def test_flasks_hooks_and_sessions_work_once_they_are_added(tmp_path):
    app, calls = create_app(Service(Settings(data_dir=tmp_path))), []
    app.secret_key = "a secret"
    app.before_request(lambda: session.update(visits=session.get("visits", 0) + 1))
    app.teardown_request(lambda _: calls.append(session["visits"]))

    client = app.test_client()
    assert [client.get("/healthz").status_code for _ in range(2)] == [200, 200]
    assert calls == [1, 2]


def test_a_session_interface_of_ones_own_needs_no_secret_key(tmp_path):
    app, kept = create_app(Service(Settings(data_dir=tmp_path))), SecureCookieSession()

    class InMemory(SessionInterface):
        def open_session(self, app, request):
            return kept

        def save_session(self, app, session, response):
            pass

    app.session_interface = InMemory()
    app.before_request(lambda: session.update(seen=True))
    assert (app.test_client().get("/healthz").status_code, kept) == (200, {"seen": True})


def test_a_hook_that_changes_a_routes_arguments_changes_them_for_one_request(tmp_path):
    app, seen = create_app(Service(Settings(data_dir=tmp_path))), []

    @app.url_value_preprocessor
    def lengthen(endpoint, arguments):
        seen.append(arguments["game_id"])
        arguments["game_id"] += "x"

    for _ in range(2):
        app.test_client().get("/v1/games/abc")
    assert seen == ["abc", "abc"]
