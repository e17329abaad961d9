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


def keys_of(game_id: str) -> tuple[bytes, bytes, bytes]:
    """The keys of a game's state, its log and its receipts."""
    state = state_key(game_id)
    return state, state + b":log", state + b":keys"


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
local call, publish, ttl = redis.call, ARGV[1], ARGV[2]

local function commit(state, log, keys, first, last)
    local before, after, key, receipt = unpack(ARGV, first, first + 3)
    local current = call('GET', state) or ''
    -- This very commit, sent again because its reply was lost.
    if current == after then return call('EXPIRE', state, ttl) end
    if current ~= before then return 0 end
    if before == '' then
        if call('EXISTS', log, keys) > 0 then call('DEL', log, keys) end
    elseif key ~= '' and call('HEXISTS', keys, key) == 1 then
        return 0
    end
    for entry = first + 4, last do call('RPUSH', log, ARGV[entry]) end
    if key ~= '' then call('HSET', keys, key, receipt) end
    call('SET', state, after, 'EX', ttl)
    call('EXPIRE', log, ttl)
    call('EXPIRE', keys, ttl)
    call(publish, state, '')
    return 1
end

-- A game's arguments follow their count. Its verdict is 1, 0 or the text of its own error.
local verdicts, last = {}, 2
for game = 1, #KEYS / 3 do
    local first, keys = last + 2, 3 * game
    last = last + 1 + ARGV[last + 1]
    local _, verdict = pcall(commit, KEYS[keys - 2], KEYS[keys - 1], KEYS[keys], first, last)
    verdicts[game] = type(verdict) == 'table' and verdict.err or verdict
end
return verdicts
""")

DELETE = _script("redis.call('DEL', unpack(KEYS)) return redis.call(ARGV[1], KEYS[1], '')")

# A write that changes nothing, for WAIT to follow: replicas that have it have all before it.
TOUCH = _script("return redis.call('PEXPIRE', KEYS[1], redis.call('PTTL', KEYS[1]))")

COUNT = _script("""
local value = redis.call('INCR', KEYS[1])
if value == 1 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return {value, redis.call('PTTL', KEYS[1])}
""")
