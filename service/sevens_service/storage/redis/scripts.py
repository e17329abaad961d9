"""The Lua scripts, each of which Redis runs atomically, and the keys that they touch.

A game's keys share its id as their hash tag, so they are on one shard:

    sevens:{id}        the state. Also the name of the game's channel.
    sevens:{id}:log    a list of events
    sevens:{id}:keys   a hash of receipts, by idempotency key

While a cluster migrates a slot, it refuses a script if only some of its keys exist. So there, a log
with no event holds one empty entry, and the hash has an empty field. And a script derives its other
keys from its first, which may be the only one that a call declares.
"""

from hashlib import sha1

SOURCES: dict[bytes, str] = {}
"""Each script by its digest, to send to a server that does not have it."""

WRITTEN, CONFLICT, NEARLY_FULL = 1, 0, -1
"""The verdicts of `COMMIT` and `PUT`."""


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


# A Redis that hides its memory, or that makes room by evicting, is never nearly full.
_IS_NEARLY_FULL = """
local function is_nearly_full()
    local memory = redis.pcall('INFO', 'memory')
    if type(memory) ~= 'string' or not memory:find('noeviction', 1, true) then return false end
    local function bytes(name) return tonumber(memory:match('%s' .. name .. ':(%d+)') or 0) end
    local most = bytes('maxmemory')
    return most > 0 and bytes('used_memory') - bytes('mem_not_counted_for_evict') >= 0.9 * most
end
"""

LOAD = script("return {redis.call('GET', KEYS[1]), redis.call('HGET', KEYS[1]..':keys', ARGV[1])}")

READ_LOG = script("""
local first = ARGV[1] + (redis.call('LINDEX', KEYS[1], 0) == '' and 1 or 0)
return redis.call('LRANGE', KEYS[1], first, first + ARGV[2] - 1)
""")

# It commits one game or several. After the command to publish with, each has these arguments: its
# number of log entries, the six that `commit` names, and the entries.
# A full Redis refuses a script at its first write that takes memory, but never after another
# write, and a key of the wrong type refuses its own. So a game's state is written last.
COMMIT = script(f"""{_IS_NEARLY_FULL}
local call, publish, has_room = redis.call, ARGV[1], nil
local function commit(state, first, last)
    local log, keys = state .. ':log', state .. ':keys'
    local ttl, before, after, key, receipt, message = unpack(ARGV, first + 1, first + 6)
    local current = call('GET', state) or ''
    -- This very commit, sent again because its reply was lost.
    if current == after then return call('EXPIRE', state, ttl) end
    if current ~= before then return {CONFLICT} end
    if before == '' then
        if has_room == nil then has_room = not is_nearly_full() end
        if not has_room then return {NEARLY_FULL} end
        if call('EXISTS', log) == 1 then call('DEL', log) end
        if call('EXISTS', keys) == 1 then call('DEL', keys) end
    elseif key ~= '' and call('HEXISTS', keys, key) == 1 then
        return {CONFLICT}
    end
    for entry = first + 7, last, 1000 do
        call('RPUSH', log, unpack(ARGV, entry, math.min(entry + 999, last)))
    end
    if key ~= '' then call('HSET', keys, key, receipt) end
    if publish == 'SPUBLISH' then
        call('HSETNX', keys, '', '')
        local head = call('LRANGE', log, 0, 1)
        if #head == 0 then call('RPUSH', log, '') end
        if #head == 2 and head[1] == '' then call('LPOP', log) end
    end
    call('SET', state, after, 'EX', ttl)
    call('EXPIRE', log, ttl)
    call('EXPIRE', keys, ttl)
    call(publish, state, message)
    return {WRITTEN}
end
local verdicts, last = {{}}, 1
for state = 1, #KEYS, 3 do
    local first = last + 1
    last = first + 6 + ARGV[first]
    verdicts[#verdicts + 1] = commit(KEYS[state], first, last)
end
return verdicts
""")

# It writes one game whole. After the five arguments that it names come the log's entries, and then
# each receipt's key and value.
PUT = script(f"""{_IS_NEARLY_FULL}
local call, state, log, keys = redis.call, KEYS[1], KEYS[1] .. ':log', KEYS[1] .. ':keys'
local publish, millis, before, after, entries = unpack(ARGV, 1, 5)
local function write(command, key, first, last)
    for place = first, last, 1000 do
        call(command, key, unpack(ARGV, place, math.min(place + 999, last)))
    end
end
local current = call('GET', state) or ''
if current ~= before then return current == after and {WRITTEN} or {CONFLICT} end
if before == '' and is_nearly_full() then return {NEARLY_FULL} end
call('DEL', log)
call('DEL', keys)
write('RPUSH', log, 6, 5 + entries)
write('HSET', keys, 6 + entries, #ARGV)
if publish == 'SPUBLISH' then
    call('HSET', keys, '', '')
    if entries == '0' then call('RPUSH', log, '') end
end
call('SET', state, after, 'PX', millis)
call('PEXPIRE', log, millis)
call('PEXPIRE', keys, millis)
call(publish, state, '')
return {WRITTEN}
""")

DELETE = script("""
if ARGV[2] ~= '' and (redis.call('GET', KEYS[1]) or ARGV[2]) ~= ARGV[2] then return 'conflict' end
for _, suffix in ipairs({'', ':log', ':keys'}) do redis.call('DEL', KEYS[1] .. suffix) end
return redis.call(ARGV[1], KEYS[1], '')
""")

# A write that changes nothing, for WAIT to follow: replicas that have it have all before it.
TOUCH = script("""
local left = redis.call('PTTL', KEYS[1])
redis.call('PEXPIRE', KEYS[1], left >= 0 and left + 1 or 60000)
if left < 0 then redis.call('PERSIST', KEYS[1]) end
return 1
""")

COUNT = script(f"""{_IS_NEARLY_FULL}
if ARGV[2] ~= '0' and is_nearly_full() then return redis.error_reply('OOM nearly full') end
local value = redis.call('INCRBY', KEYS[1], ARGV[2])
if redis.call('PTTL', KEYS[1]) < 0 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return {{value, redis.call('PTTL', KEYS[1])}}
""")
