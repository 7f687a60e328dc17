-- ARGV: variant ids, the epoch to take if the gate starts over, and '1' to make it do so.

local found, is_intact = read_gate()
local cause = false
if ARGV[3] == '1' then
  cause = 'asked'
elseif not is_intact and found.phase ~= 'halted' then
  cause = redis.call('EXISTS', gate) == 0 and 'missing' or 'damaged'
end

if cause then
  redis.call('UNLINK', gate, holders)
  if redis.call('TYPE', pending).ok ~= 'hash' then
    redis.call('UNLINK', pending)
  end
  for _, counter in pairs(counters) do
    redis.call('SET', counter, 0)
  end
  redis.call('HSET', gate, 'epoch', ARGV[2], 'cursor', 0, 'stamp', 0, 'phase', 'loading')
  seal()
  found = read_gate()
end

local figures = {}
for index, counter in ipairs(found.counters) do
  figures[index] = tonumber(counter) or 0
end
return { found.epoch, found.cursor, found.stamp, found.phase, found.holders, found.pending, figures, cause }
