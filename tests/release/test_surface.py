"""Nothing that a release documented is gone."""

import dataclasses
import json
import re
import sys
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from sevens_service.settings import Settings
from tests.clients.installs import run
from tests.harness.api import Api, batch_entry, events_in, ok, parked
from tests.harness.processes import Server

SURFACE = Path(__file__).with_name("surface.py")
# A refusal breaks no program by going, if the request now succeeds.
REFUSALS_LIFTED = ("GET /v1/games/{game_id}/hint 429",)


def breaks(released, current):
    """The facts that are gone, and the new requirements on things that were there before."""
    assert released
    known = {fact.split(" ")[0].removesuffix("()") for fact in released} | set(released)
    missing = set(released) - set(current)
    gone = [f"gone: {fact}" for fact in missing if " requires " not in fact]
    required = [
        f"new: {fact}"
        for fact in set(current) - set(released)
        if " requires " in fact and fact.split(" requires ")[0].removesuffix("()") in known
    ]
    return sorted(gone + required)


def test_the_comparison_finds_what_is_gone_and_what_is_newly_required():
    released = ["f", "f() requires a", "g"]
    current = ["f", "f() requires b", "h", "h() requires c"]
    assert breaks(released, current) == ["gone: g", "new: f() requires b"]


def test_no_documented_name_or_flag_is_gone(release):
    released, current = (
        json.loads(run(python, "-I", SURFACE, release.source))
        for python in (release.python, sys.executable)
    )
    assert "sevens_engine.Match.new() takes seed by keyword" in released["names"]
    assert "sevens play --leftover-points pips" in released["flags"]
    for kind, facts in released.items():
        assert not (broken := breaks(facts, current[kind])), "\n".join(broken)


def test_no_documented_setting_is_gone(release):
    manual = (release.source / "docs/running.md").read_text("utf-8")
    documented = set(re.findall(r"^\|[^\n]*?`SEVENS_(\w+)`", manual, re.M))
    assert "PORT" in documented
    assert documented <= {field.name.upper() for field in dataclasses.fields(Settings)}


def contract(document):
    """What an OpenAPI document promises, as lines of text."""

    def resolve(part):
        while "$ref" in part:
            *_, section, name = part["$ref"].split("/")
            part = document["components"][section][name]
        return part

    def fields(where, schema, is_request):
        schema = resolve(schema)
        types = schema.get("type", [])
        yield where
        yield from (f"{where} is {each}" for each in ([types] if isinstance(types, str) else types))
        yield from (f"{where} may be {value}" for value in schema.get("enum", ()))
        if "default" in schema:
            yield f"{where} defaults to {schema['default']}"
        for name in schema.get("required", ()):
            yield f"{where} {'requires' if is_request else 'always has'} {name}"
        for name, field in schema.get("properties", {}).items():
            yield from fields(f"{where}.{name}", field, is_request)
        if "items" in schema:
            yield from fields(f"{where}[]", schema["items"], is_request)
        for part in (*schema.get("oneOf", ()), *schema.get("anyOf", ()), *schema.get("allOf", ())):
            yield from fields(where, part, is_request)

    def bodies(where, message, is_request):
        for media_type, content in message.get("content", {}).items():
            yield from fields(f"{where} {media_type} body", content["schema"], is_request)

    yield from (f"schema {name}" for name in document["components"]["schemas"])
    for path, item in document["paths"].items():
        for method in item.keys() - {"parameters"}:
            operation, route = item[method], f"{method.upper()} {path}"
            yield from (route, f"{route} is named {operation['operationId']}")
            for each in map(resolve, item.get("parameters", []) + operation.get("parameters", [])):
                yield from fields(f"{route} {each['in']} {each['name']}", each["schema"], True)
                if each.get("required"):
                    yield f"{route} requires {each['name']}"
            yield from bodies(route, request := resolve(operation.get("requestBody", {})), True)
            if request.get("required"):
                yield f"{route} requires a body"
            for status, response in operation["responses"].items():
                where, response = f"{route} {status}", resolve(response)
                yield where
                yield from bodies(where, response, False)
                yield from (f"{where} header {name}" for name in response.get("headers", ()))
                if status >= "400":
                    codes = re.findall(r"`([a-z_]+)`", response["description"])
                    yield from (f"{where} code {code}" for code in codes)


def test_no_operation_field_or_error_code_is_gone(release, api):
    document = json.loads((release.source / "openapi/openapi.json").read_text("utf-8"))
    released, current = list(contract(document)), list(contract(ok(api.get("/openapi.json"))))
    released = [fact for fact in released if not fact.startswith(REFUSALS_LIFTED)]
    assert "POST /v1/games application/json body.rules.hands_to_win is integer" in released
    assert "POST /v1/games/{game_id}/play 409 code not_your_turn" in released
    assert not (broken := breaks(released, current)), "\n".join(broken)


def series_after_every_operation(api):
    host = api.create(seats=[{}, {"open": True}], seed=1)
    waiting = parked(api, lambda: host.view(wait=30, after=0))
    ok(host.spectator().join())
    waiting.result(10)
    ok(host.change_seat(0, name="North"))
    version = ok(host.deal())["version"]
    ok(host.get("/legal-moves"))
    assert host.move("pass").status_code == 409
    ok(api.post("/v1/moves", json={"moves": [batch_entry(host, "7D", version)]}))
    host.play_hand()
    with host.stream() as stream:
        assert any("game_ended" in line for line in stream.iter_lines())
    ok(host.get("/events"))
    ok(host.get("/record"))
    ok(host.rematch())
    assert host.delete().status_code == 204
    for path in ("/healthz", "/readyz", "/metrics", "/nowhere"):
        api.get(path)
    return [
        f"{family.type} {sample.name} {sorted(sample.labels.items())}"
        for family in text_string_to_metric_families(api.get("/metrics").text)
        for sample in family.samples
        # prometheus-client adds these timestamps by itself, and no manual lists them.
        if not sample.name.endswith("_created")
    ]


def test_no_metric_or_label_is_gone(release):
    with release.serving() as (_, old), Server() as server, Api(server.url) as new:
        released, current = map(series_after_every_operation, (old, new))
    assert "counter sevens_moves_total []" in released
    assert not (broken := breaks(released, current)), "\n".join(broken)


MOUNTED = """
import os
from flask import Flask
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from sevens_service.app import create_app

app = Flask(__name__)
app.wsgi_app = DispatcherMiddleware(app.wsgi_app, {"/sevens": create_app()})
app.run("127.0.0.1", int(os.environ["SEVENS_PORT"]))
"""


class Mounted(Server):
    def command(self):
        return [sys.executable, "-c", MOUNTED]


def test_the_app_can_be_mounted_in_another_flask_app(own_store):
    with Mounted(**own_store) as server, Api(f"{server.url}/sevens") as api:
        host = api.create(seats=[{}, {"bot": "expert"}])
        waiting = parked(api, lambda: host.view(wait=30, after=0))
        ok(host.deal())
        assert waiting.result(10)["status"] == "playing"
        assert host.play_hand()["status"] == "finished"
        with host.stream() as stream:
            assert list(events_in(stream)) == host.events()
        for page in ("/", "/docs", "/openapi.json"):
            assert api.get(page).status_code == 200
