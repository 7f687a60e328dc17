-- KEYS: the turn. ARGV: the follower who asks, and how many milliseconds the turn lasts.

local follower = redis.call('GET', KEYS[1])
if follower and follower ~= ARGV[1] and redis.call('PTTL', KEYS[1]) >= 0 then
  return 0
end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1
