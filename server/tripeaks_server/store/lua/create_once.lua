-- Creates a hash, unless this keyed request already has. Returns the first request's outcome.
local record, outcome_key = KEYS[1], KEYS[2]
local lifetime_ms, outcome, outcome_ms = ARGV[1], ARGV[2], ARGV[3]

local first = redis.call('GET', outcome_key)
if first then return first end

redis.call('HSET', record, unpack(ARGV, 4))
redis.call('PEXPIRE', record, lifetime_ms)
if outcome_ms ~= '0' then redis.call('SET', outcome_key, outcome, 'PX', outcome_ms) end
return outcome
