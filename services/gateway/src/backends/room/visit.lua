-- The steps of memory.rs. What a guest wants is 0 for any variant, or a variant's number from 1.
--
--   guests   hash  holder -> score (8) | until (8) | stage (1) | wants (2)
--   line     zset  holder, by score
--   clock    hash  spent_until, visited, patient_until
--   turns:N  zset  holder, by the end of their turn; these keys follow, one for each want
--
-- ARGV: the numbers below, each variant's most turns, then for each visit the holder, what they
-- want, the errand and the lot.
local guests, line, clock = unpack(KEYS)
local numbers, variants = {}, #KEYS - 4
for index = 1, 12 + variants do
  numbers[index] = tonumber(ARGV[index])
end
local now, starts_at, passes_per_sec, turn_lasts, first_late_score, most_guests, grace, settle,
  longest_early_retry, longest_retry, most_steps, keep_for = unpack(numbers)
local WAITING, CALLED, ADMITTED = 0, 1, 2

local function turns_of(wants)
  return KEYS[4 + wants]
end

local function read(holder)
  local record = redis.call('HGET', guests, holder)
  if record then
    local score, until_ms, stage, wants = struct.unpack('>ddBH', record)
    return { score = score, until_ms = until_ms, stage = stage, wants = wants }
  end
end

local function write(holder, guest)
  redis.call('HSET', guests, holder, struct.pack('>ddBH', guest.score, guest.until_ms, guest.stage, guest.wants))
end

local function set_turn(holder, guest, stage, until_ms)
  guest.stage, guest.until_ms = stage, until_ms
  write(holder, guest)
  redis.call('ZADD', turns_of(guest.wants), until_ms, holder)
end

local function is_asking(errand)
  return errand == 'join' or errand == 'ask'
end

-- The visitors, by holder.
local present = {}

local function arrive(holder, wants, errand, lot)
  local guest = present[holder] or read(holder)
  if not guest and errand == 'join' then
    local number = redis.call('HLEN', guests)
    if number < most_guests then
      local score = now < starts_at and lot or first_late_score + number
      guest = { score = score, until_ms = 0, stage = WAITING, wants = wants }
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
    guest.until_ms, guest.wants = now, wants
    redis.call('ZADD', line, guest.score, holder)
  else
    redis.call('ZREM', line, holder)
  end
end

local function call_next()
  local times = redis.call('HMGET', clock, 'spent_until', 'visited', 'patient_until')
  local spent_until, each = math.max(tonumber(times[1]) or 0, now - 1000), 1000 / passes_per_sec
  local patient_until = tonumber(times[3]) or 0
  if times[2] and now - math.max(tonumber(times[2]), starts_at) > grace then
    patient_until = now + longest_retry * 1000
  end
  local running, most, all_running = {}, { [0] = 0 }, 0
  for wants = 0, variants do
    redis.call('ZREMRANGEBYSCORE', turns_of(wants), '-inf', now)
    running[wants] = redis.call('ZCARD', turns_of(wants))
    all_running = all_running + running[wants]
  end
  for variant = 1, variants do
    most[variant] = numbers[12 + variant]
    most[0] = most[0] + most[variant]
  end

  for _ = 1, most_steps do
    local holder = redis.call('ZRANGE', line, 0, 0)[1]
    if not holder then
      break
    end
    local guest = present[holder] or read(holder)
    local gone_at = guest and math.max(guest.until_ms, starts_at, patient_until) + grace or 0
    if gone_at > now and most[guest.wants] > 0 then
      local is_too_soon = spent_until + each > now + 0.01
      if running[guest.wants] >= most[guest.wants] or all_running >= most[0] or is_too_soon then
        break
      end
      set_turn(holder, guest, CALLED, gone_at)
      running[guest.wants], all_running, spent_until = running[guest.wants] + 1, all_running + 1, spent_until + each
    end
    redis.call('ZREM', line, holder)
  end
  redis.call('HSET', clock, 'spent_until', spent_until, 'patient_until', patient_until)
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
    -- A guest who also stood aside in this batch has left the line, but keeps their score.
    local rank = redis.call('ZRANK', line, holder)
    position = (rank or redis.call('ZCOUNT', line, '-inf', string.format('(%d', guest.score))) + 1
    retry = math.max(1, math.min(math.floor(position / passes_per_sec / 2), longest_retry))
  end
  guest.until_ms = now + retry * 1000
  write(holder, guest)
  return position, retry
end

for at = #numbers + 1, #ARGV, 4 do
  arrive(ARGV[at], tonumber(ARGV[at + 1]), ARGV[at + 2], tonumber(ARGV[at + 3]))
end
if now >= starts_at then
  call_next()
end
redis.call('HSET', clock, 'visited', now)
local places = {}
for at = #numbers + 1, #ARGV, 4 do
  places[#places + 1] = { answer(ARGV[at], ARGV[at + 2]) }
end
for _, key in ipairs(KEYS) do
  redis.call('PEXPIRE', key, string.format('%d', math.max(starts_at - now, 0) + keep_for))
end
return places
