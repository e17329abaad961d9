"""The messages of the WebSocket."""

from marshmallow.fields import List, Nested, String

from sevens_service.api.schemas import fields, requests
from sevens_service.api.schemas.responses import (
    EventSchema,
    GameSchema,
    ProblemSchema,
    ResponseSchema,
    always,
    or_null,
)


class SocketHelloSchema(requests.FlatSchema):
    type = fields.Constant("hello")
    token = fields.Opaque(
        "The host's or a seat's. If unset or empty, you are a spectator.", allow_none=True
    )
    after = fields.Whole("Also send the events past this version.", allow_none=True)


class _SocketRequestSchema(requests.RequestSchema):
    id = fields.IdempotencyKey(
        "A random UUID. It is the request's idempotency key, and comes back in its answer."
    )


class SocketPlaySchema(_SocketRequestSchema, requests.PlayRequestSchema):
    type = fields.Constant("play")


class SocketPassSchema(_SocketRequestSchema, requests.PassRequestSchema):
    type = fields.Constant("pass")


class SocketDealSchema(_SocketRequestSchema, requests.DealRequestSchema):
    type = fields.Constant("deal")


class SocketGameSchema(ResponseSchema):
    type = fields.Constant("game")
    id = or_null(String, "The request that this answers, if any.")
    game = always(Nested, "As you see it.", GameSchema)
    events = or_null(
        List, "Those not yet sent. Null if `hello` had no `after`.", Nested(EventSchema)
    )


class SocketErrorSchema(ResponseSchema):
    type = fields.Constant("error")
    id = or_null(String, "The request that this refuses, if any.")
    error = always(Nested, "Why it was refused, or why the socket is closing.", ProblemSchema)


MESSAGES = (
    SocketHelloSchema,
    SocketPlaySchema,
    SocketPassSchema,
    SocketDealSchema,
    SocketGameSchema,
    SocketErrorSchema,
)
