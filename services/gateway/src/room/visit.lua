-- The steps of memory.rs.
--
--   guests  hash    holder -> score (8) | until (8) | stage (1)
--   line    zset    holder, by score
--   turns   zset    holder, by the end of their turn
--   spent   string  the time up to which the rate has been used up
--
-- ARGV: the numbers below, then for each visit the holder, the errand and the lot.
local guests, line, turns, spent = unpack(KEYS)
local numbers = {}
for index = 1, 13 do
  numbers[index] = tonumber(ARGV[index])
end
local now, starts_at, passes_per_sec, turn_lasts, most_turns, first_late_score, most_guests, grace,
  settle, longest_early_retry, longest_retry, most_steps, keep_for = unpack(numbers)
local WAITING, CALLED, ADMITTED = 0, 1, 2

local function read(holder)
  local record = redis.call('HGET', guests, holder)
  if record then
    local score, until_ms, stage = struct.unpack('>ddB', record)
    return { score = score, until_ms = until_ms, stage = stage }
  end
end

local function write(holder, guest)
  redis.call('HSET', guests, holder, struct.pack('>ddB', guest.score, guest.until_ms, guest.stage))
end

local function set_turn(holder, guest, stage, until_ms)
  guest.stage, guest.until_ms = stage, until_ms
  write(holder, guest)
  redis.call('ZADD', turns, until_ms, holder)
end

local function is_asking(errand)
  return errand == 'join' or errand == 'ask'
end

-- The visitors, by holder.
local present = {}

local function arrive(holder, errand, lot)
  local guest = present[holder] or read(holder)
  if not guest and errand == 'join' then
    local number = redis.call('HLEN', guests)
    if number < most_guests then
      guest = { score = now < starts_at and tonumber(lot) or first_late_score + number, until_ms = 0, stage = WAITING }
      write(holder, guest)
    end
  end
  present[holder] = guest
  if not guest then
    return
  elseif guest.stage ~= WAITING then
    if not is_asking(errand) then
      set_turn(holder, guest, ADMITTED, math.min(guest.until_ms, now + settle))
    end
  elseif is_asking(errand) then
    guest.until_ms = now + grace
    redis.call('ZADD', line, guest.score, holder)
  else
    redis.call('ZREM', line, holder)
  end
end

local function call_next()
  redis.call('ZREMRANGEBYSCORE', turns, '-inf', now)
  local running, each = redis.call('ZCARD', turns), 1000 / passes_per_sec
  local spent_until = math.max(tonumber(redis.call('GET', spent)) or 0, now - 1000)
  for _ = 1, most_steps do
    if running >= most_turns or spent_until + each > now + 0.01 then
      break
    end
    local holder = redis.call('ZPOPMIN', line)[1]
    if not holder then
      break
    end
    local guest = present[holder] or read(holder)
    if guest and guest.until_ms > now then
      set_turn(holder, guest, CALLED, guest.until_ms)
      running, spent_until = running + 1, spent_until + each
    end
  end
  redis.call('SET', spent, spent_until)
end

-- A position and the seconds until the next try, or one of these and 0.
local UNKNOWN, ASIDE, IN = 0, -1, -2

local function answer(holder, errand)
  local guest = present[holder]
  if not guest then
    return UNKNOWN, 0
  elseif guest.stage == CALLED then
    set_turn(holder, guest, ADMITTED, now + turn_lasts)
  end
  if guest.stage == ADMITTED then
    return IN, 0
  elseif not is_asking(errand) then
    return ASIDE, 0
  end
  local position, retry
  if now < starts_at then
    position = math.max(redis.call('ZCARD', line), 1)
    retry = math.min(math.ceil((starts_at - now) / 1000), longest_early_retry)
  else
    position = (redis.call('ZRANK', line, holder) or 0) + 1
    retry = math.max(1, math.min(math.floor(position / passes_per_sec / 2), longest_retry))
  end
  guest.until_ms = math.max(starts_at, now + retry * 1000) + grace
  write(holder, guest)
  return position, retry
end

for at = #numbers + 1, #ARGV, 3 do
  arrive(ARGV[at], ARGV[at + 1], ARGV[at + 2])
end
if now >= starts_at then
  call_next()
end
local places = {}
for at = #numbers + 1, #ARGV, 3 do
  places[#places + 1] = { answer(ARGV[at], ARGV[at + 1]) }
end
for _, key in ipairs(KEYS) do
  redis.call('PEXPIRE', key, string.format('%d', math.max(starts_at - now, 0) + keep_for))
end
return places
