"""Flask, with async views on the service's event loop, and less of the work that no route needs."""

from collections.abc import Callable, Coroutine
from functools import lru_cache
from typing import Any

from flask import Flask, Request
from flask.ctx import RequestContext
from flask.sessions import NullSession, SecureCookieSessionInterface
from flask.signals import request_tearing_down
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.routing import MapAdapter, Rule

from sevens_service.concurrency import wait_for

CACHED_ROUTES = 4096
LONGEST_CACHED_PATH = 100

_NO_SESSION = NullSession()


class SevensFlask(Flask):
    """The application's class. Hooks and sessions work as usual, for anyone who adds them."""

    def __init__(self) -> None:
        super().__init__("sevens_service", static_folder=None)
        self.url_map.strict_slashes = self.url_map.merge_slashes = False
        self.url_map.redirect_defaults = False
        # Every decorator of a view calls this on every request.
        self.ensure_sync = lru_cache(1024)(self.ensure_sync)  # type: ignore[method-assign]
        self.route_for = lru_cache(CACHED_ROUTES)(self._route_for)

    def async_to_sync(self, func: Callable[..., Coroutine[Any, Any, Any]]) -> Callable[..., Any]:
        """Run `async def` views on the service's event loop."""
        return lambda *args, **kwargs: wait_for(func(*args, **kwargs))

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Flask's own adapter, less its parsing of the host, on which no route depends."""
        if request is None:
            return super().create_url_adapter(request)
        host = request.environ.get("HTTP_HOST") or request.host
        return MapAdapter(
            self.url_map, host, request.root_path, "", request.scheme, request.path, request.method
        )

    def request_context(self, environ: dict[str, Any]) -> RequestContext:
        is_default = type(self.session_interface) is SecureCookieSessionInterface
        has_no_sessions = is_default and not self.secret_key
        return _Context(self, environ, session=_NO_SESSION if has_no_sessions else None)

    def preprocess_request(self) -> ResponseReturnValue | None:
        has_hooks = self.before_request_funcs or self.url_value_preprocessors
        return super().preprocess_request() if has_hooks else None

    def do_teardown_request(self, *error: Any) -> None:
        if self.teardown_request_funcs or request_tearing_down.receivers:
            super().do_teardown_request(*error)

    def _route_for(self, method: str, path: str) -> tuple[Rule, Any]:
        adapter = MapAdapter(self.url_map, "", "", "", "http", path, method)
        return adapter.match(return_rule=True)


class _Context(RequestContext):
    """A game's moves come to the same few paths, so the route for each is cached."""

    app: SevensFlask

    def match_request(self) -> None:
        request = self.request
        if len(request.path) > LONGEST_CACHED_PATH:
            return super().match_request()
        try:
            rule, arguments = self.app.route_for(request.method, request.path)
        except HTTPException:
            return super().match_request()
        request.url_rule, request.view_args = rule, arguments.copy()
        return None
