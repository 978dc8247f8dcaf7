-- Returns the name and kind of the player who holds a token, and the end of any ban. It keeps that
-- player from expiring, and notes the hash of their address, if one is given.
-- The last of ARGV are the lifetimes of each kind. The kind is stored as `bot`.
local player, last_address, ban = KEYS[1], KEYS[2], KEYS[3]
local token_field, address, address_ms = ARGV[1], ARGV[2], ARGV[3]

local token, name, kind = unpack(redis.call('HMGET', player, token_field, 'name', 'bot'))
if not token then return false end
local lifetime_ms = ARGV[4 + kind]
-- Renewing on every call would make each read a write.
if redis.call('PTTL', player) < lifetime_ms * 0.99 then
  redis.call('PEXPIRE', player, lifetime_ms)
end
if address ~= '' then
  local kept_ms = math.min(address_ms, lifetime_ms)
  local has_moved = redis.call('GET', last_address) ~= address
  if has_moved or redis.call('PTTL', last_address) < kept_ms * 0.9 then
    redis.call('SET', last_address, address, 'PX', whole(kept_ms))
  end
end
return { name, kind, redis.call('PEXPIRETIME', ban) }
