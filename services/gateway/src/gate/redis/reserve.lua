-- ARGV: variant ids, the most pending records, then a pending record for each wish.
-- Everything is read and decided first, so a batch with no winner writes nothing.
local RESERVED, SOLD_OUT, TOO_FEW, BACKLOG = 0, 1, 2, 3

if not is_open() then
  return false
end

local buyers = {}
for index = 3, #ARGV do
  buyers[index - 2] = string.sub(ARGV[index], 1, 16)
end
local holdings = call_with('HMGET', holders, buyers)
local room = tonumber(ARGV[2]) - redis.call('HLEN', pending)

local left, taken, won = {}, {}, {}
local decisions, new_holders, new_pending = {}, {}, {}

local function decide(record, held)
  local holder, holding = split_claim(record)
  if won[holder] then
    held = select(2, split_claim(won[holder]))
  end
  if held then
    return order_of(held) == order_of(holding) and RESERVED or describe(held, won[holder])
  end

  local variant, quantity = units_of(holding)
  left[variant] = left[variant] or tonumber(redis.call('GET', counters[variant])) or 0
  if left[variant] < quantity then
    return left[variant] > 0 and TOO_FEW or SOLD_OUT
  elseif room <= 0 then
    return BACKLOG
  end
  room = room - 1
  left[variant] = left[variant] - quantity
  taken[variant] = (taken[variant] or 0) + quantity
  won[holder] = record
  append_pair(new_holders, holder, holding)
  append_pair(new_pending, order_of(holding), record)
  return RESERVED
end

for index = 1, #buyers do
  decisions[index] = decide(ARGV[index + 2], holdings[index])
end

for variant, quantity in pairs(taken) do
  redis.call('DECRBY', counters[variant], quantity)
end
if #new_holders > 0 then
  call_with('HSET', holders, new_holders)
  call_with('HSET', pending, new_pending)
  seal()
end
return decisions
