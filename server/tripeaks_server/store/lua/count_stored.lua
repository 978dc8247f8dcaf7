-- Adds to the bytes that an address has stored lately, and returns the total.
-- The total halves with each lifetime that passes, so that steady use does not add up for ever.
local count = KEYS[1]
local added, lifetime_ms = tonumber(ARGV[1]), tonumber(ARGV[2])

local age_ms = lifetime_ms - redis.call('PTTL', count)
local total = (redis.call('GET', count) or 0) * 0.5 ^ (age_ms / lifetime_ms) + added
if added > 0 then redis.call('SET', count, whole(total), 'PX', whole(lifetime_ms)) end
return math.floor(total)
