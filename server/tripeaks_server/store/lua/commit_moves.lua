-- Appends to runs: a whole batch of moves and resignations in one call.
-- It knows no card rules, but it owns the end of a race, since only it sees every finisher.
-- For each change, three KEYS and ten ARGV: the parameters of `commit`.
local REFUSED, COMMITTED, ROOM_IS_DUE = 0, 1, 2
local now = now_ms()
local events = {}

local function commit(race, room, deadlines, code, player, expected_rev, rev, entry, progress,
                      finished, grace_ms, channel, event)
  local stored = redis.call(
    'HMGET', race, 'rev:' .. player, 'run:' .. player, 'playing', 'starts_at', 'ends_at')
  if stored[1] ~= expected_rev then return REFUSED end
  local playing, starts_at, ends_at = tonumber(stored[3]), tonumber(stored[4]), tonumber(stored[5])
  if playing == 0 or now >= ends_at then return REFUSED end

  local run = stored[2] .. math.max(0, now - starts_at) .. ' ' .. entry .. '\n'
  redis.call(
    'HSET', race, 'rev:' .. player, rev, 'run:' .. player, run, 'progress:' .. player, progress)
  if not events[channel] then events[channel] = {} end
  table.insert(events[channel], event)
  if finished == '0' then return COMMITTED end

  local new_end = ends_at
  if redis.call('HINCRBY', race, 'playing', -1) == 0 then
    new_end = now
  elseif grace_ms ~= '' then
    new_end = now + tonumber(grace_ms)
  end
  if new_end >= ends_at then return COMMITTED end

  redis.call('HSET', race, 'ends_at', new_end)
  -- A new rev fails any room change that was decided before this end was known.
  redis.call('HSET', room, 'rev', player .. rev)
  redis.call('ZADD', deadlines, now, code)
  return ROOM_IS_DUE
end

local outcomes = {}
for i = 1, #KEYS / 3 do
  local race, room, deadlines = unpack(KEYS, 3 * i - 2, 3 * i)
  outcomes[i] = commit(race, room, deadlines, unpack(ARGV, 10 * i - 9, 10 * i))
end
for channel, lines in pairs(events) do redis.call('SPUBLISH', channel, table.concat(lines, '\n')) end
return outcomes
