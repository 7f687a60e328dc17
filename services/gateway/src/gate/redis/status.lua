-- ARGV: variant ids, the epoch to take if the gate starts over, and '1' to make it do so.
if ARGV[3] == '1' or redis.call('EXISTS', gate) == 0 then
  redis.call('UNLINK', gate, holders, unpack(KEYS, 4))
  redis.call('HSET', gate, 'epoch', ARGV[2], 'cursor', 0, 'phase', 'loading')
end

local status = redis.call('HMGET', gate, 'epoch', 'cursor', 'phase')
status[4] = redis.call('HLEN', holders)
status[5] = redis.call('HLEN', pending)
status[6] = redis.call('MGET', unpack(KEYS, 4))
for index, counter in ipairs(status[6]) do
  status[6][index] = tonumber(counter) or 0
end
return status
