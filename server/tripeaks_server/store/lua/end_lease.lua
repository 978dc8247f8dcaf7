-- Forgets a gateway, unless it has come back and renewed its lease.
local deadlines, rooms_held = KEYS[1], KEYS[2]
local lease = ARGV[1]

local ends_at = redis.call('ZSCORE', deadlines, lease)
if ends_at and tonumber(ends_at) <= now_ms() then
  redis.call('ZREM', deadlines, lease)
  redis.call('DEL', rooms_held)
end
