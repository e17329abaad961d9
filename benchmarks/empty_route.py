"""The limit: a Flask route that does nothing, on the same server as the service."""

import asyncio
import os

import uvloop
from aiohttp import web
from flask import Flask, request

from sevens_service.limits import Timeouts
from sevens_service.runtime.connection import HttpConnection
from sevens_service.runtime.http import WsgiAdapter
from sevens_service.runtime.listener import Acceptor, listen
from sevens_service.scheduling import Scheduler


async def serve() -> None:
    app = Flask(__name__)

    @app.post("/empty")
    def empty() -> str:
        request.input_stream.read(request.content_length or 0)
        return "{}"

    [listener] = listen("127.0.0.1", int(os.environ["SEVENS_PORT"]), workers=1)
    server = web.Server(WsgiAdapter(app, Timeouts(), Scheduler()))
    Acceptor(listener, 100, lambda closed: HttpConnection(server, Timeouts(), closed))
    await asyncio.Event().wait()


if __name__ == "__main__":
    uvloop.run(serve())
