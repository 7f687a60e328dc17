-- ARGV: variant ids, then the buyers' keys.
-- Gives the counters, and the positions of the buyers who hold something.
local found, is_intact = read_gate()
if not is_intact or found.phase ~= 'open' then
  return false
end

local holdings, holding_at = call_with('HMGET', holders, { unpack(ARGV, 2) }), {}
for index = 1, #holdings do
  if holdings[index] then
    holding_at[#holding_at + 1] = index - 1
  end
end
return { found.counters, holding_at }
