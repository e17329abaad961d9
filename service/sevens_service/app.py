"""The Flask application, for `sevens serve` or for any WSGI server."""

import logging
import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from sevens_service.api import build_api
from sevens_service.api.framework.middleware import Middleware
from sevens_service.history.opening import check_archive
from sevens_service.settings import Settings
from sevens_service.storage import check_store
from sevens_service.wiring import Service

_PREFIX = re.compile(r"(/[\w.~-]+)+/?", re.ASCII)


def create_app(service: Service | None = None) -> Flask:
    """The API, its docs page and the web table.

    With no service, it opens the one that the `SEVENS_` variables describe. It raises
    `StartupError` if a setting is wrong, or the store cannot be used.
    """
    if service is None:
        checked = check_store(Settings.load({}))
        for warning in (*checked.warnings, *check_archive(checked.settings)):
            logging.getLogger(__name__).warning(warning)
        service = Service(checked.settings)
    app = build_api()
    app.extensions["sevens"] = service
    wsgi_app = Middleware(app.wsgi_app, service)
    proxies = service.settings.trusted_proxies
    app.wsgi_app = (  # type: ignore[method-assign]
        ProxyFix(_with_forwarded_prefix(wsgi_app), x_for=proxies, x_proto=0)
        if proxies
        else wsgi_app
    )
    return app


def _with_forwarded_prefix(app: WSGIApplication) -> WSGIApplication:
    """Mounts the app at `X-Forwarded-Prefix`. `ProxyFix` would also take `//another.host`."""

    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if _PREFIX.fullmatch(prefix := environ.get("HTTP_X_FORWARDED_PREFIX", "")):
            environ["SCRIPT_NAME"] = prefix.rstrip("/")
        return app(environ, start_response)

    return mounted
