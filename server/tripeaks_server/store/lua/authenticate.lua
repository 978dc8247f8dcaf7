-- Returns the name and kind of the player who holds a token, and keeps that player from expiring.
-- After the token's field, ARGV holds the lifetime of each kind. The kind is stored as `bot`.
local player = KEYS[1]

local token, name, kind = unpack(redis.call('HMGET', player, ARGV[1], 'name', 'bot'))
if not token then return false end
local lifetime_ms = ARGV[2 + kind]
-- Renewing on every call would make each read a write.
if redis.call('PTTL', player) < lifetime_ms * 0.99 then
  redis.call('PEXPIRE', player, lifetime_ms)
end
return { name, kind }
