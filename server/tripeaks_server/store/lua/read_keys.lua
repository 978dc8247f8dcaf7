-- Reads KEYS, in order, at one instant. It stops early once it has read `most_bytes`.
-- Returns each key's type, when it expires, and its items, or false if it has too many for one read.
local most_members, most_bytes = tonumber(ARGV[1]), tonumber(ARGV[2])

local COUNT = { hash = 'HLEN', list = 'LLEN', set = 'SCARD', zset = 'ZCARD' }

local function items_of(key, kind)
  if kind == 'none' then return {} end
  if kind == 'string' then return { redis.call('GET', key) } end
  if not COUNT[kind] or redis.call(COUNT[kind], key) > most_members then return false end
  if kind == 'hash' then return redis.call('HGETALL', key) end
  if kind == 'list' then return redis.call('LRANGE', key, 0, -1) end
  if kind == 'set' then return redis.call('SMEMBERS', key) end
  return redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
end

local found, bytes = {}, 0
for i, key in ipairs(KEYS) do
  local kind = redis.call('TYPE', key).ok
  local items = items_of(key, kind)
  found[i] = { kind, redis.call('PEXPIRETIME', key), items }
  -- A short item costs Redis more than its length says.
  for _, item in ipairs(items or {}) do bytes = bytes + #item + 32 end
  if bytes >= most_bytes then break end
end
return found
