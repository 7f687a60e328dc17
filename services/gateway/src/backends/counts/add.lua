-- KEYS: the count. ARGV: how many milliseconds a new one lasts.

local times = redis.call('INCR', KEYS[1])
if redis.call('PTTL', KEYS[1]) < 0 then
  redis.call('PEXPIRE', KEYS[1], ARGV[1])
end
return { times, redis.call('PTTL', KEYS[1]) }
