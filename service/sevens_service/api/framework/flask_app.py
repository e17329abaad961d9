"""The Flask application's class. Its three shortcuts together save a tenth of a move by HTTP."""

from functools import lru_cache
from typing import Any

from flask import Flask, Request, request_tearing_down
from flask.sessions import NullSession, SecureCookieSession, SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from werkzeug.routing import Map, MapAdapter, Rule

CACHED_ROUTES, LONGEST_CACHED_PATH = 4096, 100


class SevensFlask(Flask):
    """Flask that routes by the exact path, so a request needs no valid `Host` header.

    It skips sessions and hooks until someone adds them.
    """

    def __init__(self) -> None:
        super().__init__("sevens_service", static_folder=None)
        self.url_map.strict_slashes = self.url_map.merge_slashes = False
        self.url_map.redirect_defaults = False
        self.session_interface = _Sessions()

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        if request is None:
            return None
        host, prefix = request.environ.get("HTTP_HOST", ""), request.root_path
        scheme, path = request.scheme, request.path
        return _CachingAdapter(self.url_map, host, prefix, "", scheme, path, request.method)

    def preprocess_request(self, *arguments: Any) -> ResponseReturnValue | None:
        has_hooks = self.before_request_funcs or self.url_value_preprocessors
        return super().preprocess_request(*arguments) if has_hooks else None

    def do_teardown_request(self, *arguments: Any) -> None:
        if self.teardown_request_funcs or request_tearing_down.receivers:
            super().do_teardown_request(*arguments)


class _Sessions(SecureCookieSessionInterface):
    """Without a secret key, every request shares one empty session, which cannot be changed."""

    _empty = NullSession()

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        return super().open_session(app, request) if app.secret_key else self._empty


class _CachingAdapter(MapAdapter):
    """A game's moves come to the same few paths, so the route of each is remembered."""

    def match(self, *arguments: Any, **options: Any) -> Any:
        is_flasks_call = not arguments and options == {"return_rule": True}
        if not is_flasks_call or len(self.path_info) > LONGEST_CACHED_PATH:
            return super().match(*arguments, **options)
        rule, values = _route(self.map, self.default_method, self.path_info)
        return rule, {**values}


@lru_cache(CACHED_ROUTES)
def _route(url_map: Map, method: str, path: str) -> tuple[Rule, Any]:
    return url_map.bind("").match(path, method, return_rule=True)
