-- A token bucket, kept as the time at which it will be full again; a full one has no key.
-- Returns 0 if `needed_ms` was there, and then takes `taken_ms`. Else returns how long to wait.
local bucket = KEYS[1]
local size_ms, needed_ms, taken_ms = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])

local used_ms = math.max(0, redis.call('PTTL', bucket))
if needed_ms > 0 and used_ms + needed_ms > size_ms then return used_ms + needed_ms - size_ms end
if used_ms + taken_ms <= 0 then
  redis.call('DEL', bucket)
elseif taken_ms ~= 0 then
  redis.call('SET', bucket, '', 'PX', whole(used_ms + taken_ms))
end
return 0
