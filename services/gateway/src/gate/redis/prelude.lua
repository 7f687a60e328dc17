-- Shared by the gate's scripts. Ids stay 8-byte strings, since a Lua number holds only 53 bits.
--
--   gate      hash    epoch, cursor, phase, and each variant's total stock under its id
--   holders   hash    holder -> holding
--   pending   hash    order id -> claim, followed by the encoded Reservation
--   stock:ID  string  a variant's counter; these keys follow, in the order of the ids in ARGV[1]
--
--   holding = order id (8) | variant id (8) | quantity (4)
--   claim   = holder (16) | holding
local gate, holders, pending = KEYS[1], KEYS[2], KEYS[3]

local counters = {}
for index = 4, #KEYS do
  counters[string.sub(ARGV[1], index * 8 - 31, index * 8 - 24)] = KEYS[index]
end

local function split_claim(claim)
  return string.sub(claim, 1, 16), string.sub(claim, 17, 36)
end

local function order_of(holding)
  return string.sub(holding, 1, 8)
end

local function units_of(holding)
  return string.sub(holding, 9, 16), (struct.unpack('>I4', holding, 17))
end

local function describe(holding, unsaved)
  local order = order_of(holding)
  return order .. (unsaved or redis.call('HGET', pending, order) or '')
end

-- One call for many arguments, in runs that fit on Lua's stack. Gives the replies' elements.
local function call_with(command, key, arguments)
  local elements = {}
  for first = 1, #arguments, 2000 do
    local reply = redis.call(command, key, unpack(arguments, first, math.min(first + 1999, #arguments)))
    if type(reply) == 'table' then
      for index = 1, #reply do
        elements[first + index - 1] = reply[index]
      end
    end
  end
  return elements
end

local function append_pair(list, field, value)
  list[#list + 1] = field
  list[#list + 1] = value
end

