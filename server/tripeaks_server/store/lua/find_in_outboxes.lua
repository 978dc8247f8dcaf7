-- Lists the uncounted races that name any of the given players or challenges.
-- KEYS: outboxes. ARGV: the ids, each in quotes as JSON has it.
local found = {}
if redis.call('EXISTS', unpack(KEYS)) == 0 then return found end

for _, outbox in ipairs(KEYS) do
  for _, finished in ipairs(redis.call('HVALS', outbox)) do
    for _, id in ipairs(ARGV) do
      if string.find(finished, id, 1, true) then
        found[#found + 1] = finished
        break
      end
    end
  end
end
return found
