-- Makes a list of writes, if what they were decided on still stands. Returns 1 if it wrote.
-- KEYS: every key that the commands name.
-- ARGV: the instant by which to write, or ''; how many arguments the guards take; the guards; the
-- writes. A write is a command, and a guard is the reply expected and then a command. A command
-- is: how many arguments follow its key, its name, its key's index in KEYS, and those arguments.
local before, first_write = ARGV[1], 3 + ARGV[2]

-- Runs the command that starts at ARGV[at]. Returns where it ends, and its reply.
local function run(at)
  local last = at + 2 + ARGV[at]
  return last, redis.call(ARGV[at + 1], KEYS[0 + ARGV[at + 2]], unpack(ARGV, at + 3, last))
end

if before ~= '' and now_ms() >= tonumber(before) then return 0 end
local at = 3
while at < first_write do
  local last, found = run(at + 1)
  if tostring(found or '') ~= ARGV[at] then return 0 end
  at = last + 1
end
while at <= #ARGV do at = run(at) + 1 end
return 1
