-- Reads a room unless it has the known rev, when its next deadline is, and the outcomes of any
-- earlier keyed commands, whose keys follow the two fixed ones.
local room, deadlines = KEYS[1], KEYS[2]
local code, known_rev = ARGV[1], ARGV[2]

local fields = redis.call('HGET', room, 'rev') ~= known_rev and redis.call('HGETALL', room)
local outcomes = #KEYS > 2 and redis.call('MGET', unpack(KEYS, 3)) or {}
return { now_ms(), fields, redis.call('ZSCORE', deadlines, code), outcomes }
