"""The Lua scripts, each of which Redis runs atomically, and the keys that they touch.

A game's keys share its id as their hash tag, so they are on one shard:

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


def keys_of(game_id: str) -> tuple[bytes, bytes, bytes]:
    """The keys of a game's state, its log and its receipts."""
    state = state_key(game_id)
    return state, state + b":log", state + b":keys"


def script(source: str) -> bytes:
    """Register a script, and return the digest by which it is called."""
    digest = sha1(source.encode(), usedforsecurity=False).hexdigest().encode()
    SOURCES[digest] = source
    return digest


LOAD = script("return {redis.call('GET', KEYS[1]), redis.call('HGET', KEYS[2], ARGV[1])}")

# It commits one game or several. After the command to publish with, each has these arguments: its
# number of log entries, the six that `commit` names, and the entries.
# A full Redis refuses a script at its first write that takes memory, but never after another
# write, and a key of the wrong type refuses its own. So a game's state is written last.
COMMIT = script("""
local call = redis.call
local function commit(state, log, keys, first, last)
    local ttl, before, after, key, receipt, message = unpack(ARGV, first + 1, first + 6)
    local current = call('GET', state) or ''
    -- This very commit, sent again because its reply was lost.
    if current == after then return call('EXPIRE', state, ttl) end
    if current ~= before then return 0 end
    if before == '' then
        if call('EXISTS', log, keys) > 0 then call('DEL', log, keys) end
    elseif key ~= '' and call('HEXISTS', keys, key) == 1 then
        return 0
    end
    for entry = first + 7, last, 1000 do
        call('RPUSH', log, unpack(ARGV, entry, math.min(entry + 999, last)))
    end
    if key ~= '' then call('HSET', keys, key, receipt) end
    call('SET', state, after, 'EX', ttl)
    call('EXPIRE', log, ttl)
    call('EXPIRE', keys, ttl)
    call(ARGV[1], state, message)
    return 1
end
local written, last = {}, 1
for game = 1, #KEYS / 3 do
    local first = last + 1
    last = first + 6 + ARGV[first]
    written[game] = commit(KEYS[3 * game - 2], KEYS[3 * game - 1], KEYS[3 * game], first, last)
end
return written
""")

DELETE = script("redis.call('DEL', unpack(KEYS)) return redis.call(ARGV[1], KEYS[1], '')")

# A write that changes nothing, for WAIT to follow: replicas that have it have all before it.
TOUCH = script("""
local left = redis.call('PTTL', KEYS[1])
redis.call('PEXPIRE', KEYS[1], left >= 0 and left + 1 or 60000)
if left < 0 then redis.call('PERSIST', KEYS[1]) end
return 1
""")

COUNT = script("""
local value = redis.call('INCRBY', KEYS[1], ARGV[2] or 1)
if redis.call('PTTL', KEYS[1]) < 0 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return {value, redis.call('PTTL', KEYS[1])}
""")
