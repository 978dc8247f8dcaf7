-- Shelves a deal, unless other gateways have filled the shelf meanwhile.
local shelf = KEYS[1]
local deal, size = ARGV[1], tonumber(ARGV[2])

if redis.call('LLEN', shelf) < size then redis.call('RPUSH', shelf, deal) end
