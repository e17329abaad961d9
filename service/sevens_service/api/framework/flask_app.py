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
        prefix, path = request.root_path, request.path
        return MapAdapter(self.url_map, "", prefix, "", "http", path, request.method)
