-- Says which quick race's room a player is to sit in: the one they hold a ticket for, or else the
-- one that is gathering, or else a new one.
local gathering, ticket = KEYS[1], KEYS[2]
local new_code, refused_by, seats, gathering_ms, ticket_ms = unpack(ARGV)

local held = redis.call('GET', ticket)
if held and held ~= refused_by then return held end

local code, taken = unpack(redis.call('HMGET', gathering, 'code', 'taken'))
if not code or code == refused_by or tonumber(taken) >= tonumber(seats) then
  code = new_code
  redis.call('HSET', gathering, 'code', code, 'taken', 0)
  redis.call('PEXPIRE', gathering, gathering_ms)
end
redis.call('HINCRBY', gathering, 'taken', 1)
redis.call('SET', ticket, code, 'PX', ticket_ms)
return code
