-- Reads a race with one player's run, or with all of them for '*'.
local race = KEYS[1]
local wanted = ARGV[1]

local now = now_ms()
local head = redis.call('HMGET', race, 'playing', 'ends_at')
-- Whoever sees the race sealed must never see it change, even if the clock steps back.
if head[1] and head[1] ~= '0' and now >= tonumber(head[2]) then
  redis.call('HSET', race, 'playing', 0)
end

local names = {}
for _, name in ipairs(redis.call('HKEYS', race)) do
  if wanted == '*' or name:sub(1, 4) ~= 'run:' or name:match('^run:(%w+)') == wanted then
    names[#names + 1] = name
  end
end
if #names == 0 then return false end

-- Lua can unpack under 8,000 values, and 64 of the longest runs have more fields than that.
local values = {}
for first = 1, #names, 1000 do
  local part = redis.call('HMGET', race, unpack(names, first, math.min(first + 999, #names)))
  for _, value in ipairs(part) do values[#values + 1] = value end
end
return { now, names, values }
