-- Writes a room, with its race, deadline, notices and outcomes, if nobody has changed it since it
-- was read. Returns 1 if it wrote. After the fixed KEYS come the outcomes, the sets that the room's
-- code joins or leaves, and then the race.
local FIXED_KEYS, FIXED_TEXTS = 7, 4
local room, deadlines, outbox, past_races = unpack(KEYS, 1, 4)
-- The list of races and the table's keys last as long as the room.
local history = { unpack(KEYS, 4, FIXED_KEYS) }
local race = KEYS[#KEYS]
-- The long texts stay out of the JSON, which is slow to decode. After these come the names and
-- values of the room's fields, and then those of the race's.
local change, notices, finished, past_race = cjson.decode(ARGV[1]), ARGV[2], ARGV[3], ARGV[4]
local last_of_room = FIXED_TEXTS + 2 * change.room_fields
local last_outcome = FIXED_KEYS + #change.outcomes

if (redis.call('HGET', room, 'rev') or '') ~= change.expected_rev then return 0 end
if #change.outcomes > 0 and redis.call('EXISTS', unpack(KEYS, FIXED_KEYS + 1, last_outcome)) > 0 then
  return 0
end

if change.deadline then
  redis.call('HSET', room, unpack(ARGV, FIXED_TEXTS + 1, last_of_room))
  if change.dropped_fields then redis.call('HDEL', room, unpack(change.dropped_fields)) end
  redis.call('PEXPIRE', room, whole(change.room_ms))
  if change.most_past_races then
    redis.call('LPUSH', past_races, past_race)
    redis.call('LTRIM', past_races, 0, change.most_past_races - 1)
  end
  if change.has_raced then
    for _, key in ipairs(history) do redis.call('PEXPIRE', key, whole(change.room_ms)) end
  end
  redis.call('ZADD', deadlines, whole(change.deadline), change.code)
else
  redis.call('UNLINK', room, unpack(history))
  redis.call('ZREM', deadlines, change.code)
end

for i, outcome in ipairs(change.outcomes) do
  redis.call('SET', KEYS[FIXED_KEYS + i], outcome, 'PX', whole(change.outcome_ms))
end
for i, set in ipairs(change.sets) do
  local key = KEYS[last_outcome + i]
  redis.call(set.holds_room and 'SADD' or 'SREM', key, change.code)
  if set.lifetime_ms then redis.call('PEXPIRE', key, whole(set.lifetime_ms)) end
end
if change.lease then
  redis.call('ZADD', deadlines, whole(now_ms() + change.lease_ms), change.lease)
end

if change.race_ms then
  redis.call('HSET', race, unpack(ARGV, last_of_room + 1))
  redis.call('PEXPIRE', race, whole(change.race_ms))
  if change.race_is_over then
    -- The old fields go last, since a key that has been emptied can't be used again while its slot
    -- is moving.
    local is_kept = {}
    for i = last_of_room + 1, #ARGV, 2 do is_kept[ARGV[i]] = true end
    for _, field in ipairs(redis.call('HKEYS', race)) do
      if not is_kept[field] then redis.call('HDEL', race, field) end
    end
  end
elseif change.race_called_off then
  redis.call('DEL', race)
end

if change.finished then redis.call('HSET', outbox, change.finished, finished) end
if notices ~= '' then redis.call('SPUBLISH', change.channel, notices) end
return 1
