"""The Flask application, for `sevens serve` or for any WSGI server."""

import logging

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from sevens_service.api import build_api
from sevens_service.api.middleware import Middleware
from sevens_service.settings import Settings
from sevens_service.storage import check_store
from sevens_service.wiring import Service


def create_app(service: Service | None = None) -> Flask:
    """The API, its docs page and the web table.

    With no service, it opens the one that the `SEVENS_` variables describe. It raises
    `StartupError` if a setting is wrong, or the store cannot be used.
    """
    if service is None:
        checked = check_store(Settings.load({}))
        for warning in checked.warnings:
            logging.getLogger(__name__).warning(warning)
        service = Service.open(checked.settings)
    app = build_api()
    app.extensions["sevens"] = service
    wsgi_app = Middleware(app.wsgi_app, service)
    proxies = service.settings.trusted_proxies
    app.wsgi_app = (  # type: ignore[method-assign]
        ProxyFix(wsgi_app, x_for=proxies, x_proto=0) if proxies else wsgi_app
    )
    return app
