-- ARGV: variant ids.

if redis.call('EXISTS', pending) == 1 then
  return 0
end
redis.call('UNLINK', unpack(KEYS))
return 1
