"""The limit: a Flask route that does nothing, on the same server as the service."""

import os

from flask import Flask

from sevens_service.runtime.server import granian_at


def create_app() -> Flask:
    app = Flask(__name__)
    app.add_url_rule("/empty", "empty", lambda: "{}", methods=["POST"])
    return app


if __name__ == "__main__":
    server = granian_at("127.0.0.1", int(os.environ["SEVENS_PORT"]), workers=1)
    server.serve(target_loader=create_app, wrap_loader=False)
