-- Appends to runs: a whole batch of moves and resignations in one call.
-- It knows no card rules, but it owns the end of a race, since only it sees every finisher.
-- For each change, ARGV holds the ten named in the loop, and KEYS holds the race.
--   A change that moves its run's `reached_ms` has a `penalty_ms`, and its `progress` stops short
--   of that last value, which needs the time.
--   A change that ends its run has the `ending` "<room code> <grace in ms, if any>", and the room
--   and its deadlines follow in KEYS.
-- Returns each change's time in its race, or REFUSED; and the rooms whose races now end sooner.
local REFUSED = -1
local now = now_ms()
local times, due_rooms, events = {}, {}, {}

local function end_run(race, room, deadlines, ending, ends_at, player, rev)
  local code, grace_ms = ending:match('(%w+) (%d*)')
  local new_end = ends_at
  if redis.call('HINCRBY', race, 'playing', -1) == 0 then
    new_end = now
  elseif grace_ms ~= '' then
    new_end = now + grace_ms + (redis.call('HGET', race, 'lead:' .. player) or 0)
  end
  if new_end >= ends_at then return end

  redis.call('HSET', race, 'ends_at', whole(new_end))
  -- A new rev fails any room change that was decided before this end was known.
  redis.call('HSET', room, 'rev', player .. rev .. now)
  redis.call('ZADD', deadlines, whole(now), code)
  due_rooms[#due_rooms + 1] = code
end

local key = 1
for i = 1, #ARGV, 10 do
  local player, expected_rev, rev, run_field, change, progress, penalty_ms, channel, event, ending =
    unpack(ARGV, i, i + 9)
  local race, at_ms, rev_field = KEYS[key], REFUSED, 'rev:' .. player
  local stored = redis.call('HMGET', race, rev_field, run_field, 'playing', 'starts_at', 'ends_at')
  if stored[1] == expected_rev and stored[3] ~= '0' and now < tonumber(stored[5]) then
    at_ms = math.max(0, now - stored[4])
    if penalty_ms ~= '' then progress = progress .. whole(at_ms + penalty_ms) .. '}' end
    local run = (stored[2] or '') .. whole(at_ms) .. ' ' .. change .. '\n'
    redis.call('HSET', race, rev_field, rev, run_field, run, 'progress:' .. player, progress)
    event = event .. progress .. '\t'
    local lines = events[channel]
    if lines then lines[#lines + 1] = event else events[channel] = { event } end
    if ending ~= '' then
      end_run(race, KEYS[key + 1], KEYS[key + 2], ending, tonumber(stored[5]), player, rev)
    end
  end
  times[#times + 1] = at_ms
  key = key + (ending == '' and 1 or 3)
end
for channel, lines in pairs(events) do redis.call('SPUBLISH', channel, table.concat(lines, '\n')) end
return { times, due_rooms }
