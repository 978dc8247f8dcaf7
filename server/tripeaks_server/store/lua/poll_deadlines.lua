-- Renews a gateway's lease, if one is given, and lists the deadlines that are overdue.
-- Also says whether finished races wait to be counted.
local deadlines, outbox = KEYS[1], KEYS[2]
local lease, lease_ms, overdue_ms, most = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local now = now_ms()
if lease ~= '' then redis.call('ZADD', deadlines, now + lease_ms, lease) end
local overdue = redis.call('ZRANGE', deadlines, 0, now - overdue_ms, 'BYSCORE', 'LIMIT', 0, most)
return { now, overdue, redis.call('EXISTS', outbox) }
