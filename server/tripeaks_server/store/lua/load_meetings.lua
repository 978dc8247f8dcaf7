-- Reads a career and its meetings at one moment, since head-to-heads move from one to the other.
local career, meetings = KEYS[1], KEYS[2]

return { redis.call('GET', career), redis.call('LRANGE', meetings, 0, -1) }
