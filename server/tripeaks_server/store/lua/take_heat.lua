-- Enters a player in an event, and says which heat of a round they are to sit in: the one that they
-- were given before, or else the one that is filling, or else a new one. With no `new_code`, it
-- only enters them. Returns false if the event has changed, or the round has started, since the
-- caller looked.
local event, entrants, seats, heats = unpack(KEYS)
local doc, starts_at, expires_at, player, most_entrants, heat_size, new_code, refused_by = unpack(ARGV)

local now = now_ms()
if now >= tonumber(starts_at) or redis.call('GET', event) ~= doc then return false end
if not redis.call('ZSCORE', entrants, player) then
  if redis.call('ZCARD', entrants) >= tonumber(most_entrants) then return 'full' end
  redis.call('ZADD', entrants, whole(now), player)
  redis.call('PEXPIREAT', entrants, expires_at)
end
if new_code == '' then return 'entered' end

local held = redis.call('HGET', seats, player)
if held and held ~= refused_by then return held end
local code = redis.call('LINDEX', heats, -1)
if not code or code == refused_by or redis.call('HINCRBY', seats, 'taken', 1) > tonumber(heat_size) then
  code = new_code
  redis.call('RPUSH', heats, code)
  redis.call('HSET', seats, 'taken', 1)
  redis.call('PEXPIREAT', heats, expires_at)
  redis.call('PEXPIREAT', seats, expires_at)
end
redis.call('HSET', seats, player, code)
return code
