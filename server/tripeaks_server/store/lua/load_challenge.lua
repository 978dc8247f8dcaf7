-- Reads a challenge, a page of its standings, and one player's attempt. Each attempt comes with
-- its place. Nothing here grows faster than the logarithm of the number of entries.
local challenge, attempts, standings, under_way = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local player, first, last = ARGV[1], ARGV[2], ARGV[3]

local now = now_ms()
local doc = redis.call('GET', challenge)
if not doc then return false end

local function placed(id)
  local attempt = redis.call('HGET', attempts, id)
  if not attempt then return false end
  local entry = cjson.decode(attempt).entry
  if entry == cjson.null then return { attempt, 0 } end
  local better = redis.call('ZCOUNT', standings, '-inf', string.format('(%.0f', entry.merit))
  return { attempt, better + 1 }
end

local page = {}
for i, id in ipairs(redis.call('ZRANGE', standings, first, last)) do page[i] = placed(id) end
return {
  now, doc, redis.call('ZCOUNT', under_way, now, '+inf'), redis.call('ZCARD', standings),
  page, placed(player),
}
