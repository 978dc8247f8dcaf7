-- Returns the name and bot flag of the player who holds a token, and keeps that player from expiring.
local player = KEYS[1]
local token_field, lifetime_ms = ARGV[1], ARGV[2]

local stored = redis.call('HMGET', player, token_field, 'name', 'bot')
if not stored[1] then return false end
-- Renewing on every call would make each read a write.
if redis.call('PTTL', player) < lifetime_ms * 0.99 then
  redis.call('PEXPIRE', player, lifetime_ms)
end
return { stored[2], stored[3] }
