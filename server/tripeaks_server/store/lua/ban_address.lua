-- Sets when one player's ban on an address ends, or with '' lifts it. Several players may share an
-- address, so its key lasts until the last of their bans ends.
local bans = KEYS[1]
local player, ends_at = ARGV[1], ARGV[2]

if ends_at == '' then
  redis.call('ZREM', bans, player)
else
  redis.call('ZADD', bans, ends_at, player)
end
local last = redis.call('ZRANGE', bans, -1, -1, 'WITHSCORES')[2]
if last then redis.call('PEXPIREAT', bans, whole(last)) end
