-- Reads a room, when its next deadline is, and the outcome of an earlier keyed command.
local room, deadlines, outcome = KEYS[1], KEYS[2], KEYS[3]
local code = ARGV[1]

local stored = redis.call('HMGET', room, 'rev', 'doc')
return {
  now_ms(), stored[1], stored[2], redis.call('ZSCORE', deadlines, code), redis.call('GET', outcome),
}
