-- Finds where one player's attempts stand. KEYS are the challenges' standings. After the player,
-- ARGV has a merit for each, to place an attempt that is not listed; it may be empty.
local player = ARGV[1]

local ranks = {}
for i, standings in ipairs(KEYS) do
  local listed = redis.call('ZSCORE', standings, player)
  local merit, total = listed or ARGV[i + 1], redis.call('ZCARD', standings)
  ranks[i] = false
  if total > 0 and merit ~= '' then
    local ahead = redis.call('ZCOUNT', standings, '-inf', '(' .. merit)
    local behind = redis.call('ZCOUNT', standings, '(' .. merit, '+inf')
    local own = listed and 1 or 0
    ranks[i] = { ahead, total - ahead - behind - own, behind, own }
  end
end
return ranks
