-- Appends to runs: a whole batch of moves and resignations, with one read and one write a race.
-- It knows no card rules, but it owns the end of a race, since only it sees every finisher.
-- ARGV[1] is a JSON list with a list for each race: the HEAD values named in `commit_race`, and
-- then EACH more for each of its changes.
--   A change that moves its run's `reached_ms` has a `penalty_ms`, and its `progress` stops short
--   of that last value, which needs the time.
--   A change that ends its run has an `ending`, with the places in KEYS of the room and of its
--   deadlines, and any `grace_ms` that the others now have.
-- Returns each change's time in its race, or REFUSED; and the rooms whose races now end sooner.
local HEAD, EACH, REFUSED = 4, 9, -1
local now = now_ms()
local times, due_rooms = {}, {}

-- Returns when the race now ends.
local function end_run(race, code, ending, ends_at, player, rev)
  local new_end = ends_at
  if redis.call('HINCRBY', race, 'playing', -1) == 0 then
    new_end = now
  elseif ending.grace_ms then
    new_end = now + ending.grace_ms + (redis.call('HGET', race, 'lead:' .. player) or 0)
  end
  if new_end >= ends_at then return ends_at end

  redis.call('HSET', race, 'ends_at', whole(new_end))
  -- A new rev fails any room change that was decided before this end was known.
  redis.call('HSET', KEYS[ending.room], 'rev', player .. rev .. now)
  redis.call('ZADD', KEYS[ending.deadlines], whole(now), code)
  due_rooms[#due_rooms + 1] = code
  return new_end
end

local function commit_race(values)
  local race, race_id, code, channel = KEYS[values[1]], values[2], values[3], values[4]
  local names = { 'playing', 'starts_at', 'ends_at' }
  for i = HEAD + 1, #values, EACH do
    names[#names + 1] = 'rev:' .. values[i]
    names[#names + 1] = values[i + 1]
  end
  local stored = redis.call('HMGET', race, unpack(names))
  local ends_at = stored[1] and stored[1] ~= '0' and tonumber(stored[3]) or now
  local at_ms = math.max(0, now - (stored[2] or now))
  local at, writes, events, has_moved, name = whole(at_ms), {}, {}, {}, 4

  for i = HEAD + 1, #values, EACH do
    local player, run_field, expected_rev, rev, change, step, progress, penalty_ms, ending =
      unpack(values, i, i + EACH - 1)
    if stored[name] == expected_rev and now < ends_at and not has_moved[player] then
      has_moved[player] = true
      if penalty_ms then
        progress = progress .. (penalty_ms == 0 and at or whole(at_ms + penalty_ms)) .. '}'
      end
      local last = #writes
      writes[last + 1], writes[last + 2] = names[name], rev
      writes[last + 3] = run_field
      writes[last + 4] = (stored[name + 1] or '') .. at .. ' ' .. change .. '\n'
      writes[last + 5], writes[last + 6] = 'progress:' .. player, progress
      events[#events + 1] =
        'board\t' .. race_id .. '\t' .. player .. '\t' .. step .. '\t' .. progress .. '\t'
      if ending then ends_at = end_run(race, code, ending, ends_at, player, rev) end
      times[#times + 1] = at_ms
    else
      times[#times + 1] = REFUSED
    end
    name = name + 2
  end
  if #writes > 0 then
    redis.call('HSET', race, unpack(writes))
    redis.call('SPUBLISH', channel, table.concat(events, '\n'))
  end
end

for _, values in ipairs(cjson.decode(ARGV[1])) do commit_race(values) end
return { times, due_rooms }
