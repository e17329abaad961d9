"""The indexes in Redis. Queues and lists are split into shards, so no key takes every write.

sevens:queue:{name:shard}:due     a sorted set of game ids, by when each task is due
sevens:queue:{name:shard}:tasks   a hash of the tasks, as JSON
sevens:list:name:shard            a sorted set of entries, in lexical order
sevens:register:name              text
sevens:queues                     the channel that announces each shard's new earliest task
"""

import random
from binascii import crc32
from collections.abc import Sequence
from heapq import nlargest

import msgspec
from redis import RedisError

from sevens_engine.events import Millis
from sevens_service.clock import system_clock
from sevens_service.storage.indexes import Task, Watcher
from sevens_service.storage.redis.calls import Call, ask, script_call, send, store_error
from sevens_service.storage.redis.scripts import script
from sevens_service.storage.redis.server import Reply
from sevens_service.storage.redis.subscriptions import Subscriptions
from sevens_service.storage.redis.topology import Topology

SHARDS = 8
"""Stored data depends on it."""
QUEUES_CHANNEL = b"sevens:queues"
REGISTERS = b"sevens:register:"
FAILED_SHARD_RETRY_MILLIS = 1000

# What the scripts on one shard of a queue share. The first argument of each is the queue's name.
_QUEUE = f"""
local queue, schedule, tasks = ARGV[1], KEYS[1], KEYS[1]:sub(1, -5) .. ':tasks'
local function read(id)
    return cjson.decode(redis.call('HGET', tasks, id) or '{{"version": 0, "notes": ""}}')
end
local function store(id, task, due)
    local earliest = redis.call('ZRANGE', schedule, 0, 0, 'WITHSCORES')[2]
    redis.call('HSET', tasks, id, cjson.encode(task))
    redis.call('ZADD', schedule, due, id)
    if not earliest or due < tonumber(earliest) then
        redis.call('PUBLISH', '{QUEUES_CHANNEL.decode()}', string.format('%d %s', due, queue))
    end
end
"""

ENQUEUE = script(
    _QUEUE
    + """
local id, due, version = ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])
local task = read(id)
task.version, task.enqueued_at, task.serial = math.max(task.version, version), ARGV[5] + 0, ARGV[6]
for note = 7, #ARGV do
    if not string.find(task.notes, ARGV[note], 1, true) then
        task.notes = task.notes .. ' ' .. ARGV[note]
    end
end
due = math.max(due, task.leased_until or 0)
store(id, task, math.min(due, redis.call('ZSCORE', schedule, id) or due))
"""
)

CLAIM = script(
    _QUEUE
    + """
local claimed = {}
for _, id in ipairs(redis.call('ZRANGEBYSCORE', schedule, '-inf', ARGV[2], 'LIMIT', 0, ARGV[4])) do
    local task = read(id)
    task.leased_until = tonumber(ARGV[3])
    redis.call('HSET', tasks, id, cjson.encode(task))
    redis.call('ZADD', schedule, ARGV[3], id)
    task.game_id, task.queue = id, queue
    claimed[#claimed + 1] = cjson.encode(task)
end
return claimed
"""
)

FINISH = script(
    _QUEUE
    + """
local id, due = ARGV[2], ARGV[4]
if redis.call('HEXISTS', tasks, id) == 0 then return end
local task = read(id)
if (task.serial or '') ~= ARGV[3] then due = ARGV[5] end
if due == '' then
    redis.call('ZREM', schedule, id)
    return redis.call('HDEL', tasks, id)
end
task.done, task.attempts, task.leased_until = tonumber(ARGV[6]), tonumber(ARGV[7]), nil
store(id, task, tonumber(due))
"""
)

SWAP = script("""
local value = redis.call('GET', KEYS[1]) or ''
if value == ARGV[1] then value = ARGV[2] end
redis.call('SET', KEYS[1], value, 'EX', ARGV[3])
return value
""")

_read_task = msgspec.json.Decoder(Task).decode


class RedisIndexes:
    """`Indexes`, in keys beside the games'."""

    def __init__(self, topology: Topology, subscriptions: Subscriptions) -> None:
        self._topology = topology
        self._subscriptions = subscriptions

    async def enqueue(
        self, queue: str, game_id: str, due: Millis, version: int, now: Millis, notes: Sequence[str]
    ) -> None:
        arguments = game_id, due, version, now, random.randbytes(6).hex()
        call = on_queue(ENQUEUE, queue, shard_of(game_id), *arguments, *notes)
        await ask(self._topology, call, writes=True)

    async def claim(self, queue: str, now: Millis, until: Millis, limit: int) -> list[Task]:
        counts = await self._ask_shards(_on_schedules(queue, "ZCOUNT", "-inf", now))
        busy = [shard for shard, count in enumerate(counts) if count]
        busy = random.sample(busy, min(len(busy), limit))
        claims = [on_queue(CLAIM, queue, shard, now, until, limit // len(busy)) for shard in busy]
        return [_read_task(task) for some in await self._ask_shards(claims) for task in some or ()]

    async def finish(self, task: Task, due: Millis | None, now: Millis) -> None:
        arguments = task.game_id, task.serial, due or "", now, task.done, task.attempts
        await ask(self._topology, on_queue(FINISH, task.queue, shard_of(task.game_id), *arguments))

    async def next_due(self, queue: str) -> Millis | None:
        heads = await self._ask_shards(_on_schedules(queue, "ZRANGE", 0, 0, "WITHSCORES"))
        times = [int(float(head[1])) for head in heads if head]
        if None in heads:
            times.append(system_clock() + FAILED_SHARD_RETRY_MILLIS)
        return min(times, default=None)

    def watch(self, watcher: Watcher) -> None:
        def on_message(message: bytes) -> None:
            due, _, queue = message.decode().partition(" ")
            watcher(queue or None, int(due or 0))

        self._subscriptions.add(QUEUES_CHANNEL, on_message)

    async def queue_size(self, queue: str) -> int:
        return sum(await ask(self._topology, *_on_schedules(queue, "ZCARD")))

    async def add(self, list_name: str, entry: str) -> None:
        key = list_key(list_name, shard_of(entry))
        await ask(self._topology, Call(key, ("ZADD", key, 0, entry)), writes=True)

    async def remove(self, list_name: str, entry: str) -> None:
        key = list_key(list_name, shard_of(entry))
        await ask(self._topology, Call(key, ("ZREM", key, entry)))

    async def page(self, list_name: str, before: str | None, count: int) -> list[str]:
        bounds = f"({before}" if before else "+", "-", "LIMIT", 0, count
        keys = [list_key(list_name, shard) for shard in range(SHARDS)]
        calls = [Call(key, ("ZREVRANGEBYLEX", key, *bounds)) for key in keys]
        entries = (entry for shard in await ask(self._topology, *calls) for entry in shard)
        return [entry.decode() for entry in nlargest(count, entries)]

    async def read(self, register: str) -> str:
        key = REGISTERS + register.encode()
        [value] = await ask(self._topology, Call(key, ("GET", key)))
        return str(value.decode()) if value else ""

    async def swap(self, register: str, old: str, new: str, seconds: int) -> str:
        call = script_call(SWAP, [REGISTERS + register.encode()], old, new, seconds)
        [value] = await ask(self._topology, call, writes=True)
        return str(value.decode())

    async def _ask_shards(self, calls: list[Call]) -> list[Reply]:
        """The replies, with None for a shard that failed, so that it holds up no other."""
        await send(self._topology, calls)
        if calls and all(isinstance(call.reply, RedisError) for call in calls):
            raise store_error(calls[0].reply)
        return [None if isinstance(call.reply, RedisError) else call.reply for call in calls]


def shard_of(text: str) -> int:
    """The shard of a game's task, or of a list's entry."""
    return crc32(text.encode()) % SHARDS


def queue_keys(queue: str, shard: int) -> tuple[bytes, bytes]:
    """The keys of one shard of a queue: when its tasks are due, and the tasks."""
    prefix = f"sevens:queue:{{{queue}:{shard}}}".encode()
    return prefix + b":due", prefix + b":tasks"


def on_queue(digest: bytes, queue: str, shard: int, *arguments: str | int) -> Call:
    """A call of a script on one shard of a queue."""
    return script_call(digest, queue_keys(queue, shard), queue, *arguments)


def _on_schedules(queue: str, command: str, *arguments: str | int) -> list[Call]:
    """One command for the sorted set of each of a queue's shards."""
    keys = [queue_keys(queue, shard)[0] for shard in range(SHARDS)]
    return [Call(key, (command, key, *arguments)) for key in keys]


def list_key(list_name: str, shard: int) -> bytes:
    """The key of one shard of a list."""
    return f"sevens:list:{list_name}:{shard}".encode()
