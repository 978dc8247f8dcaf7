-- Notes how many sockets one gateway holds for somebody, and renews that gateway's lease.
-- Returns how many they have on all the gateways whose leases still run.
local counts, deadlines = KEYS[1], KEYS[2]
local own_lease, own_count, lease_ms, lifetime_ms = unpack(ARGV)

local now, total, ended = now_ms(), 0, {}
redis.call('HSET', counts, own_lease, own_count)
redis.call('PEXPIRE', counts, lifetime_ms)
if own_count ~= '0' then redis.call('ZADD', deadlines, whole(now + lease_ms), own_lease) end

local stored = redis.call('HGETALL', counts)
for i = 1, #stored, 2 do
  local lease, count = stored[i], stored[i + 1]
  local ends_at = redis.call('ZSCORE', deadlines, lease)
  if count == '0' or not ends_at then
    ended[#ended + 1] = lease
  elseif tonumber(ends_at) > now then
    total = total + count
  end
end
-- Last, since a key that has been emptied can't be used again while its slot is moving.
if #ended > 0 then redis.call('HDEL', counts, unpack(ended)) end
return total
