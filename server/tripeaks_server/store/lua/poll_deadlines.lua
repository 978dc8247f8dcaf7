-- Renews a gateway's lease, if one is given, and lists the deadlines that are overdue. Also says
-- when the soonest is, and whether finished races wait to be counted.
local deadlines, outbox = KEYS[1], KEYS[2]
local lease, lease_ms, overdue_ms, most = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local now = now_ms()
if lease ~= '' then redis.call('ZADD', deadlines, whole(now + lease_ms), lease) end
local soonest = redis.call('ZRANGE', deadlines, 0, 0, 'WITHSCORES')[2]
local overdue = {}
if soonest and soonest + overdue_ms <= now then
  overdue = redis.call('ZRANGE', deadlines, 0, whole(now - overdue_ms), 'BYSCORE', 'LIMIT', 0, most)
end
return { now, overdue, soonest or false, redis.call('EXISTS', outbox) }
