"""The check at start: can this Redis do all that the service needs, and if not, what to change."""

import asyncio
import re
import secrets
from itertools import starmap

from redis import RedisError, exceptions

from sevens_service.settings import StartupError
from sevens_service.storage.redis import scripts
from sevens_service.storage.redis.calls import Call, send
from sevens_service.storage.redis.node import TIMEOUTS, Command, Node, pack
from sevens_service.storage.redis.topology import Topology

ACL = "~sevens:* &sevens:* +@all -@dangerous +info"
"""The rules of a Redis user that can run the service."""
SCRATCH_IDS = 2000
"""So many ids are enough to find one on each of a cluster's shards."""

_UNREACHABLE = exceptions.ConnectionError | exceptions.TimeoutError | exceptions.ClusterDownError


async def check(topology: Topology, location: str, replicas: int) -> list[str]:
    """Try each kind of command on each primary. Raises `StartupError`, or returns warnings."""
    await topology.refresh()
    prefix, count = secrets.token_hex(8), SCRATCH_IDS if topology.is_sharded else 1
    ids = (f"check-{prefix}-{number}" for number in range(count))
    id_on = {topology.node_for(scripts.state_key(game_id)): game_id for game_id in ids}
    primaries = {node: game_id for node, game_id in id_on.items() if node}
    if not primaries:
        raise await _why_none_was_found(topology, location)

    warnings: list[str] = []
    errors: list[RedisError] = []

    async def check_primary(node: Node, game_id: str) -> None:
        about = await _info(node)
        _check_kind(topology, location, about)
        warnings.extend(_eviction_warning(about))
        state = scripts.state_key(game_id)
        for command in _commands(game_id, topology.is_sharded, replicas):
            await send(topology, [call := Call(state, command)])
            if isinstance(call.reply, exceptions.OutOfMemoryError):
                warnings.append("Redis is full, so writes are refused until it has room.")
            elif isinstance(call.reply, RedisError):
                return errors.append(call.reply)
        if error := await _try_subscribing(node, state, topology.is_sharded):
            errors.append(error)
        return None

    await asyncio.gather(*starmap(check_primary, primaries.items()))
    for error in errors:
        # The other shards' games can be served meanwhile.
        if len(errors) == len(primaries) or not isinstance(error, _UNREACHABLE):
            raise _refusal(location, error)
        warnings.append("A shard of the cluster is down, so its games cannot be served for now.")
    return list(dict.fromkeys(warnings))


def _commands(game_id: str, sharded: bool, replicas: int) -> list[Command]:
    """Between them, these use every command and every kind of key. They leave nothing behind."""
    state, log, receipts = keys = scripts.keys_of(game_id)
    publish = "SPUBLISH" if sharded else "PUBLISH"
    commit = "EVALSHA", scripts.COMMIT, 3, *keys, publish, 1, 60
    delete = "EVALSHA", scripts.DELETE, 3, *keys, publish
    rate, queue, listed, register = (
        f"sevens:{kind}:{{{game_id}}}" for kind in ("rate", "queue", "list", "register")
    )
    return [
        delete,
        (*commit, "", "first", "key", "receipt", "", "entry"),
        (*commit, "first", "second", "other key", "receipt", "", "entry"),
        ("EVAL", scripts.SOURCES[scripts.LOAD], 2, state, receipts, "key"),
        ("LRANGE", log, 0, 0),
        ("EVALSHA", scripts.COUNT, 1, rate, 1),
        ("HDEL", receipts, "key"),
        delete,
        ("ZADD", queue, 0, "task"),
        ("ZSCORE", queue, "task"),
        ("ZCARD", queue),
        ("ZCOUNT", queue, 0, 0),
        ("ZRANGEBYSCORE", queue, 0, 0),
        ("ZREM", queue, "task"),
        ("ZREVRANGEBYLEX", listed, "+", "-"),
        ("SET", register, "", "EX", 1),
        *[("EVALSHA", scripts.TOUCH, 1, state), ("WAIT", 0, 1)] * bool(replicas),
        *[("ASKING",)] * sharded,
    ]


async def _info(node: Node) -> dict[str, str]:
    """The fields of INFO. There are none if the server keeps it from this user."""
    [reply] = await node.commands.submit([("INFO",)])
    lines = reply.decode(errors="replace").splitlines() if isinstance(reply, bytes) else []
    return dict(line.partition(":")[::2] for line in lines)


def _check_kind(topology: Topology, location: str, about: dict[str, str]) -> None:
    if "sentinel" in (about.get("redis_mode"), about.get("server_mode")):
        raise StartupError(f"Cannot use {location}: it is a sentinel, so use redis+sentinel://.")
    if "cluster_enabled" in about and (about["cluster_enabled"] == "1") != topology.is_sharded:
        scheme = "redis://, as it is no cluster" if topology.is_sharded else "redis+cluster://"
        raise StartupError(f"Cannot use {location}: the URL must start with {scheme}.")


async def _why_none_was_found(topology: Topology, location: str) -> StartupError:
    """redis-py does not say why a seed was of no use, so ask the first one directly."""
    if topology.is_sharded:
        seed = topology.node_at(topology.url.addresses[0])
        _check_kind(topology, location, await _info(seed))
        [reply] = await seed.commands.submit([("CLUSTER", "SLOTS")])
        if isinstance(reply, RedisError):
            return _refusal(location, reply)
    return _refusal(location, topology.failure)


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
    if isinstance(error, _UNREACHABLE):
        return StartupError(f"Cannot reach {location}: {reason}.")
    if isinstance(error, exceptions.ReadOnlyError):
        cure = "Give the primary's address, or use redis+sentinel://"
    elif isinstance(error, exceptions.NoPermissionError) or re.search("ACL|[Uu]ser", reason):
        cure = f"Give its user these rules, on every node: ACL SETUSER <name> {ACL}"
    elif "MISCONF" in reason:
        cure = "Let Redis write to its disk again"
    elif "NOREPLICAS" in reason:
        cure = "Start its replicas, or lower its min-replicas-to-write"
    else:
        cure = "Sevens needs Lua scripts and pub/sub, as in Redis 7"
    return StartupError(f"Cannot use {location}: {reason}. {cure}.")
