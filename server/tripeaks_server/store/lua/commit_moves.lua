-- Appends to runs: a whole batch of moves and resignations, with one read and one write a race.
-- It knows no card rules, but it owns the end of a race, since only it sees every finisher.
-- ARGV[1] is a JSON list with a list for each race: the HEAD values named in `commit_race`, and
-- then EACH more for each of its changes.
--   A change that moves its run's `reached_ms` has a `penalty_ms`, and its `progress` lacks the
--   two times (store/progress.py).
--   A move earns lag credit for the time after `from_ms`, up to `most_ms`, on top of `earned_ms`.
--   A change that ends its run has an `ending`, with the places in KEYS of the room and of its
--   deadlines, and any `grace_ms` that the others now have.
-- Returns each change's time in its race, or REFUSED; and the rooms whose races now end sooner.
local HEAD, EACH, REFUSED = 4, 12, -1
local now = now_ms()
local times, answered, due_rooms = {}, 0, {}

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

-- Used again for each race, since growing a new table costs more than filling it.
local names, writes, notice, moved_in = { 'playing', 'starts_at', 'ends_at' }, {}, {}, {}

local function commit_race(values)
  local race, code, channel = KEYS[values[1]], values[2], values[3]
  local named, written, told = 3, 0, 1
  notice[1] = values[4]
  for i = HEAD + 1, #values, EACH do
    names[named + 1], names[named + 2], named = 'rev:' .. values[i], values[i + 1], named + 2
  end
  local stored = redis.call('HMGET', race, unpack(names, 1, named))
  local ends_at = stored[1] and stored[1] ~= '0' and tonumber(stored[3]) or now
  local at_ms = math.max(0, now - (stored[2] or now))
  local at, name = whole(at_ms), 4

  for i = HEAD + 1, #values, EACH do
    local player, run_field, expected_rev, rev, change, step, progress, penalty_ms,
      earned_ms, from_ms, most_ms, ending = unpack(values, i, i + EACH - 1)
    answered = answered + 1
    times[answered] = REFUSED
    if stored[name] == expected_rev and now < ends_at and moved_in[player] ~= race then
      times[answered], moved_in[player] = at_ms, race
      local credit = at_ms > from_ms and math.min(at_ms - from_ms, most_ms) or 0
      local timing = credit == 0 and at or at .. '+' .. whole(credit)
      if penalty_ms then
        local reached = penalty_ms == 0 and at or whole(at_ms + penalty_ms)
        local earned = earned_ms + credit
        progress = progress .. ' ' .. reached .. ' ' .. (earned == 0 and '0' or whole(earned))
      end
      writes[written + 1], writes[written + 2] = names[name], rev
      writes[written + 3] = run_field
      writes[written + 4] = (stored[name + 1] or '') .. timing .. ' ' .. change .. '\n'
      writes[written + 5], writes[written + 6] = 'progress:' .. player, progress
      notice[told + 1], notice[told + 2], notice[told + 3] = player, step, progress
      written, told = written + 6, told + 3
      if ending then ends_at = end_run(race, code, ending, ends_at, player, rev) end
    end
    name = name + 2
  end
  if written > 0 then
    redis.call('HSET', race, unpack(writes, 1, written))
    redis.call('SPUBLISH', channel, table.concat(notice, '\t', 1, told))
  end
end

for _, values in ipairs(cjson.decode(ARGV[1])) do commit_race(values) end
return { times, due_rooms }
