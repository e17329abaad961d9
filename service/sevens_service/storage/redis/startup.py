"""The check at start: can this Redis do all that the service needs, and if not, what to change."""

import asyncio
import re
import secrets
import ssl

from redis import RedisError, exceptions

from sevens_service.settings import StartupError
from sevens_service.storage.redis import scripts
from sevens_service.storage.redis.calls import Call, send
from sevens_service.storage.redis.indexes import QUEUES_CHANNEL
from sevens_service.storage.redis.server import TIMEOUTS, Command, RedisServer, pack
from sevens_service.storage.redis.topology import Topology

ACL = "~sevens:* &sevens:* +@all -@dangerous +info"
"""The rules of a Redis user that can run the service."""
STRICT_CERTIFICATE_ERRORS = range(78, 95)
"""OpenSSL's codes for the faults that it finds only under VERIFY_X509_STRICT."""

_UNREACHABLE = exceptions.ConnectionError | exceptions.TimeoutError | exceptions.ClusterDownError


async def check(topology: Topology, location: str, allow_data_loss: bool) -> list[str]:
    """Try each kind of command on each primary. Raises `StartupError`, or returns warnings."""
    await topology.refresh()
    warnings: list[str] = []

    async def check_shard(shard: str) -> RedisError | None:
        key = f"sevens:{{{shard or 'check'}}}:{secrets.token_hex(8)}"
        if not (server := topology.server_for(key.encode())):
            if topology.is_sharded:
                seed = topology.server_at(topology.url.addresses[0])
                _check_kind(topology, location, await _facts_about(seed))
            return topology.failure
        facts = await _facts_about(server)
        _check_kind(topology, location, facts)
        waits = bool(topology.replicas or (topology.replicas is None and "role" in facts))
        for command in _commands(key, topology, waits):
            await send(topology, [call := Call(key.encode(), command)])
            if isinstance(call.reply, exceptions.OutOfMemoryError):
                warnings.append("Redis is nearly full, so new games are refused until it has room.")
            elif isinstance(call.reply, RedisError):
                return call.reply
        if error := await _try_subscribing(server, key, topology.is_sharded):
            return error
        if not allow_data_loss:
            warnings.extend(_check_durability(location, facts))
        return None

    results = await asyncio.gather(*map(check_shard, topology.shards()))
    for error in filter(None, results):
        # The other shards' games can be served meanwhile.
        if all(results) or not isinstance(error, _UNREACHABLE):
            raise _refusal(location, error)
        warnings.append("A shard of the cluster is down, so its games cannot be served for now.")
    return list(dict.fromkeys(warnings))


def _commands(state: str, topology: Topology, waits: bool) -> list[Command]:
    """Between them, these use every command and every kind of key. They leave nothing behind."""
    keys = state, log, receipts = state, f"{state}:log", f"{state}:keys"
    commit = b"EVALSHA", scripts.COMMIT, 3, *keys, topology.publish
    delete = b"EVALSHA", scripts.DELETE, 3, *keys, topology.publish, ""
    rate, queue, listed, register = (
        state.replace(":", f":{kind}:", 1) for kind in ("rate", "queue", "list", "register")
    )
    return [
        delete,
        (*commit, 0, 60, "", "first", "key", "receipt", ""),
        (*commit, 1, 60, "first", "second", "other key", "receipt", "", "entry"),
        (b"EVAL", scripts.SOURCES[scripts.LOAD], 2, state, receipts, "key"),
        (b"EVALSHA", scripts.READ_LOG, 1, log, 0, 1),
        (b"EVALSHA", scripts.COUNT, 1, rate, 1, 1),
        ("HDEL", receipts, "key"),
        delete,
        ("ZADD", queue, 0, "task"),
        ("ZSCORE", queue, "task"),
        ("ZCARD", queue),
        ("ZCOUNT", queue, 0, 0),
        ("ZRANGE", queue, 0, 0),
        ("ZRANGEBYSCORE", queue, 0, 0),
        ("ZREM", queue, "task"),
        ("PUBLISH", QUEUES_CHANNEL, "0 probe"),  # An empty message would wake every queue.
        ("ZREVRANGEBYLEX", listed, "+", "-"),
        ("SET", register, "", "EX", 1),
        *[(b"EVALSHA", scripts.TOUCH, 1, state)] * (topology.replicas != 0),
        *[("WAIT", 0, 1)] * waits,
        *[("ASKING",)] * topology.is_sharded,
    ]


async def _facts_about(server: RedisServer) -> dict[str, str]:
    """The fields of INFO. If the server keeps those from this user, only its version."""
    [info] = await server.commands.submit([("INFO",)])
    if isinstance(info, bytes):
        return dict(line.partition(":")[::2] for line in info.decode(errors="replace").splitlines())
    if isinstance(info, exceptions.ResponseError):
        [hello] = await server.commands.submit([("HELLO", 2)])
        if isinstance(hello, list):
            return {"redis_version": hello[hello.index(b"version") + 1].decode()}
    return {}


def _check_kind(topology: Topology, location: str, facts: dict[str, str]) -> None:
    if "sentinel" in (facts.get("redis_mode"), facts.get("server_mode")):
        raise StartupError(f"Cannot use {location}: it is a sentinel, so use redis+sentinel://.")
    if "cluster_enabled" in facts and (facts["cluster_enabled"] == "1") != topology.is_sharded:
        scheme = "redis://, as it is no cluster" if topology.is_sharded else "redis+cluster://"
        raise StartupError(f"Cannot use {location}: the URL must start with {scheme}.")
    if re.match(r"[0-6]\.", version := facts.get("redis_version", "")):
        raise StartupError(
            f"Cannot use {location}: it is Redis {version}, on which the service cannot recover"
            " from a failover. Upgrade it to Redis 7 or later, or to Valkey."
        )
    # These redirect a script to a slot's importer even when some of its keys have yet to move.
    if topology.is_sharded and re.fullmatch(r"7\.0\.[0-3]", version):
        raise StartupError(
            f"Cannot use {location}: it is a cluster of Redis {version}, on which moving a slot"
            " can damage games. Upgrade it to 7.0.4 or later."
        )


def _check_durability(location: str, facts: dict[str, str]) -> list[str]:
    """Refuse a server that can drop what it has acknowledged. Warns of one that does not say."""
    risks = []
    policy = facts.get("maxmemory_policy", "noeviction")
    if policy != "noeviction" and facts.get("maxmemory", "0") != "0":
        risks.append(
            f"Its maxmemory-policy is {policy}, so when it is full it deletes games in play:"
            " run `redis-cli CONFIG SET maxmemory-policy noeviction`."
        )
    # A primary keeps its backlog for a time after its last replica has gone, as in a failover.
    copies = [facts.get(name) for name in ("aof_enabled", "connected_slaves")]
    if copies == ["0", "0"] and facts.get("repl_backlog_active") != "1":
        risks.append(
            "It has no append-only file and no replica, so a crash loses games:"
            " run `redis-cli CONFIG SET appendonly yes`."
        )
    if risks:
        raise StartupError(
            f"Cannot use {location}. {' '.join(risks)} Put the same in its configuration. If its"
            " games may be thrown away, pass --allow-data-loss (SEVENS_ALLOW_DATA_LOSS=true)."
        )
    has_copy = facts.get("repl_backlog_active") == "1" or set(copies) - {None, "0"}
    if has_copy and (facts.get("maxmemory_policy") == "noeviction" or "maxmemory" in facts):
        return []
    return [
        "Redis does not say whether it can lose games. Make sure that its maxmemory-policy is"
        " noeviction, and that it has an append-only file or a replica. To have writes wait for"
        " replicas, set SEVENS_REDIS_WAIT_REPLICAS."
    ]


async def _try_subscribing(server: RedisServer, channel: str, sharded: bool) -> RedisError | None:
    prefix, connection = "S" * sharded, server.new_connection()
    commands = [
        ("SUBSCRIBE", QUEUES_CHANNEL),
        (f"{prefix}SUBSCRIBE", channel),
        ("PING",),
        (f"{prefix}UNSUBSCRIBE", channel),
    ]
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


def _refusal(location: str, error: RedisError) -> StartupError:
    reason = str(error).partition(" script:")[0].partition(", with args")[0].rstrip(".")
    if isinstance(cause := error.__cause__ or error.__context__, ssl.SSLCertVerificationError):
        if cause.verify_code in STRICT_CERTIFICATE_ERRORS:
            cure = (
                "Python 3.13 and later check certificates strictly. Issue one that conforms to"
                " RFC 5280, or add ssl_exclude_verify_flags=VERIFY_X509_STRICT to the URL's options"
            )
        else:
            cure = (
                "The certificate must name this host, and for a private authority the URL needs"
                " the option ssl_ca_certs=/path/ca.crt"
            )
    elif isinstance(error, _UNREACHABLE):
        return StartupError(f"Cannot reach {location}: {reason}.")
    elif isinstance(error, exceptions.ReadOnlyError):
        cure = "Give the primary's address, or use redis+sentinel://"
    elif isinstance(error, exceptions.NoPermissionError) or re.search("ACL|[Uu]ser", reason):
        cure = f"Give its user these rules, on every node: ACL SETUSER <name> {ACL}"
    elif "MISCONF" in reason:
        cure = "Let Redis write to its disk again"
    elif "NOREPLICAS" in reason:
        cure = "Start its replicas, or lower its min-replicas-to-write"
    elif "WAIT" in reason:
        cure = "With no WAIT command, set SEVENS_REDIS_WAIT_REPLICAS=0"
    else:
        cure = "Sevens needs Lua scripts and pub/sub, as in Redis 7"
    return StartupError(f"Cannot use {location}: {reason}. {cure}.")
