-- Writes a room, with its race, deadline, events and outcome, if nobody has changed it since it
-- was read. Returns 1 if it wrote.
-- After the fixed KEYS come the sets that the room's code joins or leaves, and then the race.
local room, deadlines, outcome, outbox = unpack(KEYS, 1, 4)
local race = KEYS[#KEYS]
-- The long texts stay out of the JSON, which is slow to decode. The race's fields follow them.
local change, events, doc, finished = cjson.decode(ARGV[1]), ARGV[2], ARGV[3], ARGV[4]

if (redis.call('HGET', room, 'rev') or '') ~= change.expected_rev then return 0 end
if redis.call('EXISTS', outcome) == 1 then return 0 end

if doc then
  redis.call('HSET', room, 'rev', change.rev, 'doc', doc)
  redis.call('PEXPIRE', room, whole(change.room_ms))
  redis.call('ZADD', deadlines, whole(change.deadline), change.code)
else
  redis.call('DEL', room)
  redis.call('ZREM', deadlines, change.code)
end

for i, set in ipairs(change.sets) do
  redis.call(set.holds_room and 'SADD' or 'SREM', KEYS[4 + i], change.code)
  if set.lifetime_ms then redis.call('PEXPIRE', KEYS[4 + i], whole(set.lifetime_ms)) end
end
if change.lease then
  redis.call('ZADD', deadlines, whole(now_ms() + change.lease_ms), change.lease)
end

if change.race_ms then
  redis.call('HSET', race, unpack(ARGV, 5))
  redis.call('PEXPIRE', race, whole(change.race_ms))
elseif change.race_called_off then
  redis.call('DEL', race)
end

if change.finished then redis.call('HSET', outbox, change.finished, finished) end
if change.outcome then
  redis.call('SET', outcome, change.outcome, 'PX', whole(change.outcome_ms))
end
if events ~= '' then redis.call('SPUBLISH', change.channel, events) end
return 1
