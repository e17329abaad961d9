"""The check at start: can this Redis do all that the service needs, and if not, what to change."""

import asyncio
import secrets

from redis import RedisError, exceptions

from sevens_service.settings import StartupError
from sevens_service.storage.redis import scripts
from sevens_service.storage.redis.calls import Call, send
from sevens_service.storage.redis.node import TIMEOUTS, Command, Node, pack
from sevens_service.storage.redis.topology import Topology

ACL = "~sevens:* &sevens:* +@all -@dangerous +info"
"""The rules of a Redis user that can run the service."""


async def check(topology: Topology, location: str, replicas: int) -> list[str]:
    """Try each kind of command on a scratch game. Raises `StartupError`, or returns warnings."""
    state, log, receipts = keys = scripts.keys_of(f"check-{secrets.token_hex(8)}")
    about = await _info(topology, state)
    if "cluster_enabled" in about and (about["cluster_enabled"] == "1") != topology.is_sharded:
        scheme = "redis://, as it is no cluster" if topology.is_sharded else "redis+cluster://"
        raise StartupError(f"Cannot use {location}: the URL must start with {scheme}.")
    if about.get("redis_mode") == "sentinel":
        raise StartupError(f"Cannot use {location}: it is a sentinel, so use redis+sentinel://.")

    publish = "SPUBLISH" if topology.is_sharded else "PUBLISH"
    commit = "EVALSHA", scripts.COMMIT, 3, *keys, publish, 60
    commands: list[Command] = [
        ("EVALSHA", scripts.DELETE, 3, *keys, publish),
        (*commit, "", "first", "key", "receipt", "entry"),
        (*commit, "first", "second", "other key", "receipt", "entry"),
        ("EVAL", scripts.SOURCES[scripts.LOAD], 2, state, receipts, "key"),
        ("LRANGE", log, 0, 0),
        ("EVALSHA", scripts.TOUCH, 1, state),
        ("EVALSHA", scripts.COUNT, 1, state + b":count", 1),
        *[("WAIT", 0, 1)] * bool(replicas),
        ("EVALSHA", scripts.DELETE, 3, *keys, publish),
    ]
    warnings = _eviction_warning(about)
    for command in commands:
        await send(topology, [call := Call(state, command)])
        if isinstance(call.reply, exceptions.OutOfMemoryError):
            warnings.append("Redis is full, so writes are refused until it has room.")
        elif isinstance(call.reply, RedisError):
            raise _refusal(location, call.reply)
    if (node := topology.node_for(state)) and (
        error := await _try_subscribing(node, state, topology.is_sharded)
    ):
        raise _refusal(location, error)
    return list(dict.fromkeys(warnings))


async def _info(topology: Topology, key: bytes) -> dict[str, str]:
    """The fields of INFO. There are none if the server keeps it from this user."""
    await topology.refresh()
    node = topology.node_for(key)
    if not node and topology.is_sharded:
        node = topology.node_at(topology.url.addresses[0])
    [reply] = await node.commands.submit([("INFO",)]) if node else [None]
    lines = reply.decode(errors="replace").splitlines() if isinstance(reply, bytes) else []
    return dict(line.partition(":")[::2] for line in lines)


async def _try_subscribing(node: Node, channel: bytes, sharded: bool) -> RedisError | None:
    prefix, connection = "S" * sharded, node.new_connection()
    commands = [(f"{prefix}SUBSCRIBE", channel), ("PING",), (f"{prefix}UNSUBSCRIBE", channel)]
    try:
        async with asyncio.timeout(sum(TIMEOUTS.values())):
            await connection.send_packed_command(pack(commands))
            for _ in commands:
                await connection.read_response()
    except RedisError as error:
        return error
    except TimeoutError:
        return exceptions.TimeoutError("it does not answer a subscription")
    finally:
        await connection.disconnect(nowait=True)
    return None


def _eviction_warning(about: dict[str, str]) -> list[str]:
    if (policy := about.get("maxmemory_policy", "noeviction")) == "noeviction":
        return []
    return [
        f"Redis's maxmemory-policy is {policy}, so when it is full it deletes games in play."
        " Set it to noeviction."
    ]


def _refusal(location: str, error: RedisError) -> StartupError:
    reason = str(error).partition(" script:")[0].partition(", with args")[0].rstrip(".")
    if isinstance(error, exceptions.ConnectionError | exceptions.TimeoutError):
        return StartupError(f"Cannot reach {location}: {reason}.")
    if isinstance(error, exceptions.ReadOnlyError):
        cure = "Give the primary's address, or use redis+sentinel://"
    elif isinstance(error, exceptions.NoPermissionError) or "user" in reason.lower():
        cure = f"Give its user these rules: ACL SETUSER <name> {ACL}"
    elif "MISCONF" in reason:
        cure = "Let Redis write to its disk again"
    else:
        cure = "Sevens needs Lua scripts and pub/sub, as in Redis 7"
    return StartupError(f"Cannot use {location}: {reason}. {cure}.")
