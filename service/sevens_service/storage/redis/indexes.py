"""The indexes in Redis. Queues and lists are split into shards, so no key takes every write.

sevens:queue:{name:shard}:due     a sorted set of game ids, by when each task is due
sevens:queue:{name:shard}:tasks   a hash of the tasks, as JSON
sevens:list:name:shard            a sorted set of entries, in lexical order
sevens:register:name              text
"""

import random
from binascii import crc32
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from heapq import nlargest
from typing import Any

import msgspec

from sevens_engine.events import Millis
from sevens_service.storage.errors import StoreError
from sevens_service.storage.indexes import Task
from sevens_service.storage.redis.calls import Call
from sevens_service.storage.redis.scripts import script

SHARDS = 8
"""Stored data depends on it."""

ENQUEUE = script("""
local id, due, version = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local task = cjson.decode(redis.call('HGET', KEYS[2], id) or '{"version": 0, "notes": ""}')
task.version, task.enqueued_at, task.serial = math.max(task.version, version), ARGV[4] + 0, ARGV[5]
for note = 6, #ARGV do
    if not string.find(task.notes, ARGV[note], 1, true) then
        task.notes = task.notes .. ' ' .. ARGV[note]
    end
end
redis.call('HSET', KEYS[2], id, cjson.encode(task))
due = math.max(due, task.leased_until or 0)
return redis.call('ZADD', KEYS[1], math.min(due, redis.call('ZSCORE', KEYS[1], id) or due), id)
""")

CLAIM = script("""
local claimed = {}
for _, id in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[3])) do
    local task = cjson.decode(redis.call('HGET', KEYS[2], id) or '{"version": 0, "notes": ""}')
    task.leased_until = tonumber(ARGV[2])
    redis.call('HSET', KEYS[2], id, cjson.encode(task))
    redis.call('ZADD', KEYS[1], ARGV[2], id)
    task.game_id, task.queue = id, ARGV[4]
    claimed[#claimed + 1] = cjson.encode(task)
end
return claimed
""")

FINISH = script("""
local id, due, stored = ARGV[1], ARGV[3], redis.call('HGET', KEYS[2], ARGV[1])
if not stored then return 0 end
local task = cjson.decode(stored)
if (task.serial or '') ~= ARGV[2] then due = ARGV[4] end
if due == '' then
    redis.call('ZREM', KEYS[1], id)
    return redis.call('HDEL', KEYS[2], id)
end
task.done, task.attempts, task.leased_until = tonumber(ARGV[5]), tonumber(ARGV[6]), nil
redis.call('HSET', KEYS[2], id, cjson.encode(task))
return redis.call('ZADD', KEYS[1], due, id)
""")

SWAP = script("""
local value = redis.call('GET', KEYS[1]) or ''
if value == ARGV[1] then value = ARGV[2] end
redis.call('SET', KEYS[1], value, 'EX', ARGV[3])
return value
""")

_read_task = msgspec.json.Decoder(Task).decode


class RedisIndexes:
    """`Indexes`. `ask` sends calls and returns their replies; its flag waits for replicas."""

    def __init__(self, ask: Callable[[Sequence[Call], bool], Awaitable[list[Any]]]) -> None:
        self._ask = ask

    async def enqueue(
        self, queue: str, game_id: str, due: Millis, version: int, now: Millis, notes: Sequence[str]
    ) -> None:
        arguments = game_id, due, version, now, random.randbytes(6).hex()
        await self._ask([_on_queue(ENQUEUE, queue, shard_of(game_id), *arguments, *notes)], True)

    async def claim(self, queue: str, now: Millis, until: Millis, limit: int) -> list[Task]:
        keys = [_queue_keys(queue, shard)[0] for shard in range(SHARDS)]
        counts = await self._ask_each([Call(key, ("ZCOUNT", key, "-inf", now)) for key in keys])
        busy = [shard for shard, count in enumerate(counts) if count]
        busy = random.sample(busy, min(len(busy), limit))
        claims = [_on_queue(CLAIM, queue, n, now, until, limit // len(busy), queue) for n in busy]
        return [_read_task(task) for tasks in await self._ask_each(claims) for task in tasks or ()]

    async def finish(self, task: Task, due: Millis | None, now: Millis) -> None:
        arguments = task.game_id, task.serial, due or "", now, task.done, task.attempts
        await self._ask([_on_queue(FINISH, task.queue, shard_of(task.game_id), *arguments)], False)

    async def queue_size(self, queue: str) -> int:
        keys = [_queue_keys(queue, shard)[0] for shard in range(SHARDS)]
        return sum(await self._ask([Call(key, ("ZCARD", key)) for key in keys], False))

    async def add(self, list_name: str, entry: str) -> None:
        key = list_key(list_name, shard_of(entry))
        await self._ask([Call(key, ("ZADD", key, 0, entry))], True)

    async def remove(self, list_name: str, entry: str) -> None:
        key = list_key(list_name, shard_of(entry))
        await self._ask([Call(key, ("ZREM", key, entry))], False)

    async def page(self, list_name: str, before: str | None, count: int) -> list[str]:
        bounds = f"({before}" if before else "+", "-", "LIMIT", 0, count
        keys = [list_key(list_name, shard) for shard in range(SHARDS)]
        shards = await self._ask(
            [Call(key, ("ZREVRANGEBYLEX", key, *bounds)) for key in keys], False
        )
        return [entry.decode() for entry in nlargest(count, (e for shard in shards for e in shard))]

    async def swap(self, register: str, old: str, new: str, seconds: int) -> str:
        key = f"sevens:register:{register}".encode()
        [value] = await self._ask([Call(key, ("EVALSHA", SWAP, 1, key, old, new, seconds))], True)
        return str(value.decode())

    async def _ask_each(self, calls: list[Call]) -> list[Any]:
        """The replies, with None for a shard that failed, so that it holds up no other."""
        with suppress(StoreError):
            await self._ask(calls, False)
        return [None if isinstance(call.reply, Exception) else call.reply for call in calls]


def shard_of(text: str) -> int:
    """The shard of a game's task, or of a list's entry."""
    return crc32(text.encode()) % SHARDS


def _queue_keys(queue: str, shard: int) -> tuple[bytes, bytes]:
    prefix = f"sevens:queue:{{{queue}:{shard}}}".encode()
    return prefix + b":due", prefix + b":tasks"


def _on_queue(digest: bytes, queue: str, shard: int, *arguments: str | int) -> Call:
    keys = _queue_keys(queue, shard)
    return Call(keys[0], ("EVALSHA", digest, 2, *keys, *arguments))


def list_key(list_name: str, shard: int) -> bytes:
    """The key of one shard of a list."""
    return f"sevens:list:{list_name}:{shard}".encode()
