-- KEYS: a sale's hash from mailbox to holder. The field '' says that it has all that the database has.
-- ARGV: 'claim', 'restore' or 'finish'; how many milliseconds it lasts; and 32 bytes for each claim.

local action, claims, outcomes = ARGV[1], ARGV[3], {}
if action == 'claim' and redis.call('HEXISTS', KEYS[1], '') == 0 then
  return false
end
for at = 1, #claims, 32 do
  local mailbox, holder = claims:sub(at, at + 15), claims:sub(at + 16, at + 31)
  local is_held = redis.call('HSETNX', KEYS[1], mailbox, holder) == 1
    or redis.call('HGET', KEYS[1], mailbox) == holder
  outcomes[#outcomes + 1] = is_held and 1 or 0
end
if action == 'finish' then
  redis.call('HSET', KEYS[1], '', '')
end
redis.call('PEXPIRE', KEYS[1], ARGV[2])
return outcomes
