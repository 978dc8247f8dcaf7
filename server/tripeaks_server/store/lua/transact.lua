-- Makes a list of writes, if what they were decided on still stands. Returns 1 if it wrote.
-- KEYS: every key that the commands name.
local request = cjson.decode(ARGV[1])

if request.before and now_ms() >= request.before then return 0 end
for _, guard in ipairs(request.guards) do
  local expected, found = guard[1], redis.call(unpack(guard, 2))
  if tostring(found or '') ~= expected then return 0 end
end
for _, write in ipairs(request.writes) do redis.call(unpack(write)) end
return 1
