-- Adds a token to a player, or revokes tokens, and tells the gateways. Returns how many it revoked.
-- A device's field starts with `token:`, and an app's with `app:`. Its value is when it was made,
-- and then any name.
local player, deadlines, last_address = KEYS[1], KEYS[2], KEYS[3]
local action, token, most, channel, notice = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4], ARGV[5]
local deletion, deletion_delay_ms = ARGV[6], ARGV[7]
local name = ARGV[8]

if redis.call('EXISTS', player) == 0 then return 0 end
if action == 'add' then redis.call('HSETNX', player, token, whole(now_ms()) .. name) end

-- Devices and apps are counted apart, so that no app can push a device out.
local only_kind = (action == 'add' or action == 'trim') and token:match('^%a+:')
local others = {}
local fields = redis.call('HGETALL', player)
for i = 1, #fields, 2 do
  local kind = fields[i]:match('^token:') or fields[i]:match('^app:')
  if kind and kind == (only_kind or kind) and fields[i] ~= token then
    others[#others + 1] = { name = fields[i], made_at = tonumber(fields[i + 1]:match('%d+')) }
  end
end
table.sort(others, function(a, b) return a.made_at > b.made_at end)

local revoked = 0
if action == 'revoke' then
  revoked = redis.call('HDEL', player, token)
elseif action == 'delete' then
  redis.call('DEL', player, last_address)
  redis.call('ZADD', deadlines, whole(now_ms() + deletion_delay_ms), deletion)
  revoked = #others
else
  for i = (action == 'revoke others' and 1 or most), #others do
    revoked = revoked + redis.call('HDEL', player, others[i].name)
  end
end
if action == 'revoke others' then
  -- A recovery code that this device has never seen may be a thief's way back in.
  local known_to = redis.call('HGET', player, 'recovery_known_to') or ''
  if not known_to:find(token, 1, true) then
    redis.call('HDEL', player, 'recovery', 'recovery_known_to')
  end
end
if revoked > 0 then redis.call('SPUBLISH', channel, notice) end
return revoked
