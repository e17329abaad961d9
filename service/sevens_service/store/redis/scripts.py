"""The Lua scripts, each of which Redis runs as one step, and the keys that they touch.

A game's keys share its id as their hash tag, so a cluster keeps them on one shard:

    sevens:{id}        the state. Also the name of the game's channel.
    sevens:{id}:log    a list of events
    sevens:{id}:keys   a hash of receipts, by idempotency key
"""

from hashlib import sha1

SOURCES: dict[bytes, str] = {}
"""Each script by its digest, to send to a server that does not have it."""


def state_key(game_id: str) -> bytes:
    """The key of a game's state, which is also the name of its channel."""
    return b"sevens:{%b}" % game_id.encode()


def game_id_in(channel: bytes) -> str:
    """The game that a channel is for."""
    return channel[len(b"sevens:{") : -1].decode()


def _script(source: str) -> bytes:
    digest = sha1(source.encode(), usedforsecurity=False).hexdigest().encode()
    SOURCES[digest] = source
    return digest


LOAD = _script("return {redis.call('GET', KEYS[1]), redis.call('HGET', KEYS[2], ARGV[1])}")

# A full Redis refuses a script at its first write that takes memory, but never after another
# write, and a key of the wrong type refuses its own. So the state is written last.
COMMIT = _script("""
local state, log, keys = KEYS[1], KEYS[2], KEYS[3]
local publish, ttl, before, after, key, receipt = unpack(ARGV, 1, 6)
local current = redis.call('GET', state) or ''
-- This very commit, sent again because its reply was lost.
if current == after then return redis.call('EXPIRE', state, ttl) end
if current ~= before then return 0 end
if before == '' then
    if redis.call('EXISTS', log, keys) > 0 then redis.call('DEL', log, keys) end
elseif key ~= '' and redis.call('HEXISTS', keys, key) == 1 then
    return 0
end
for entry = 7, #ARGV do redis.call('RPUSH', log, ARGV[entry]) end
if key ~= '' then redis.call('HSET', keys, key, receipt) end
redis.call('SET', state, after, 'EX', ttl)
redis.call('EXPIRE', log, ttl)
redis.call('EXPIRE', keys, ttl)
redis.call(publish, state, '')
return 1
""")

DELETE = _script("redis.call('DEL', unpack(KEYS)) return redis.call(ARGV[1], KEYS[1], '')")

# A write that changes nothing, for WAIT to follow: replicas that have it have all before it.
TOUCH = _script("return redis.call('PEXPIRE', KEYS[1], redis.call('PTTL', KEYS[1]))")

COUNT = _script("""
local value = redis.call('INCR', KEYS[1])
if value == 1 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return {value, redis.call('PTTL', KEYS[1])}
""")
