-- Renames a player, without bringing back one who has expired meanwhile.
local player = KEYS[1]
local name = ARGV[1]

if redis.call('EXISTS', player) == 1 then redis.call('HSET', player, 'name', name) end
