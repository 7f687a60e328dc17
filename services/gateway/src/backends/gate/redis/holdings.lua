-- ARGV: variant ids, then the holders to look up.
local status, is_intact = read_gate()
if not is_intact or status.phase ~= 'open' then
  return false
end

local found = call_with('HMGET', holders, { unpack(ARGV, 2) })
for index = 1, #found do
  found[index] = found[index] and describe(found[index])
end
return found
