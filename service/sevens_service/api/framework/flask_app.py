"""The Flask application's class."""

from flask import Flask, Request
from werkzeug.routing import MapAdapter


class PathOnlyFlask(Flask):
    """Flask that routes by the exact path, so a request needs no valid `Host` header."""

    def __init__(self) -> None:
        super().__init__("sevens_service", static_folder=None)
        self.url_map.strict_slashes = self.url_map.merge_slashes = False
        self.url_map.redirect_defaults = False

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        if request is None:
            return None
        host, prefix = request.environ.get("HTTP_HOST", ""), request.root_path
        scheme, path = request.scheme, request.path
        return MapAdapter(self.url_map, host, prefix, "", scheme, path, request.method)
