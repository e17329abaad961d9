"""The Flask application."""

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from sevens_service.api import build_api
from sevens_service.api.middleware import Middleware
from sevens_service.wiring import Service


def create_app(service: Service) -> Flask:
    """The API, its docs page and the web table, over one worker's service."""
    app = build_api()
    app.extensions["sevens"] = service
    wsgi_app = Middleware(app.wsgi_app, service)
    proxies = service.settings.trusted_proxies
    app.wsgi_app = (  # type: ignore[method-assign]
        ProxyFix(wsgi_app, x_for=proxies, x_proto=0) if proxies else wsgi_app
    )
    return app
