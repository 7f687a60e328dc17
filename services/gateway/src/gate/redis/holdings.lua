-- ARGV: variant ids, then the holders to look up.
if not is_open() then
  return false
end

local found = call_with('HMGET', holders, { unpack(ARGV, 2) })
for index = 1, #found do
  found[index] = found[index] and describe(found[index])
end
return found
