-- KEYS: the usual ones, then the turn. ARGV: variant ids.

if redis.call('EXISTS', pending) == 1 then
  return 'pending'
elseif redis.call('EXISTS', KEYS[#KEYS]) == 1 then
  return 'followed'
end
redis.call('UNLINK', unpack(KEYS))
return 'retired'
