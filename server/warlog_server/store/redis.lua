-- Each call is atomic. Its arguments begin with the layout's version and the function's name,
-- and its last key is the one that holds the store's version.
-- Redis does not undo a script that fails, and checks its memory only until the first write.
-- So every function does its checks first, and then a write that a full Redis refuses.

local position = 0
local function arg()
    position = position + 1
    return ARGV[position]
end

-- A newer warlog may take the store over while this node runs.
local version_key, ours = table.remove(KEYS), arg()
local version = redis.call('GET', version_key)
if version and version ~= ours and version ~= '1' then
    return redis.error_reply('VERSION ' .. version)
end

-- Version 1 lacks only seals. Its nodes make the same check, so from here on they write nothing.
local function take_over(upgrading)
    if version == '1' then redis.call('SET', upgrading, 1) end
    if version ~= ours then redis.call('SET', version_key, ours) end
end

-- `create` and `append` take these keys, and then indexes. No stream id may be 0-0.
local records, log, answers, deadlines, changes = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]

local function add_record(number, hash, public, parts, texts)
    local id = number .. '-1'
    if texts == '' then
        return redis.call('XADD', records, id, 'hash', hash, 'public', public, 'parts', parts)
    end
    -- A stream's entry cannot be changed, so it only names the field that holds its texts.
    local name = 'texts:' .. number
    redis.call('XADD', records, id, 'hash', hash, 'public', public, 'parts', parts, 'texts', name)
    redis.call('HSET', log, name, texts)
end

local function set_seal(seal)
    if seal == '' then return end
    redis.call('HSET', log, 'seal', seal)
    redis.call('DEL', answers)
end

local function set_due(key, id, due)
    if due == '' then redis.call('ZREM', key, id) else redis.call('ZADD', key, due, id) end
end

local function set_indexes(sort_key, inside)
    for index = 6, #KEYS do
        if index - 5 <= inside then
            redis.call('ZADD', KEYS[index], 0, sort_key)
        else
            redis.call('ZREM', KEYS[index], sort_key)
        end
    end
end

-- A refused PUBLISH only delays other nodes, so it must not fail a write that is made.
local function set_summary(id)
    local summary, sort_key, inside, channel, now = arg(), arg(), tonumber(arg()), arg(), arg()
    redis.call('HSET', log, 'summary', summary)
    set_indexes(sort_key, inside)
    local last = redis.call('ZRANGE', changes, -1, -1, 'WITHSCORES')[2] or 0
    redis.call('ZADD', changes, math.max(last + 1, now), id)
    redis.pcall('PUBLISH', channel, '')
end

local function swap_rows(values, keys)
    local count = tonumber(arg())
    for at = position + 1, position + 3 * count, 3 do
        if (redis.call('HGET', values, ARGV[at]) or '') ~= ARGV[at + 1] then return false end
    end
    for _ = 1, count do
        local key, _, value = arg(), arg(), arg()
        if value == '' then
            redis.call('HDEL', values, key)
            redis.call('ZREM', keys, key)
        else
            redis.call('HSET', values, key, value)
            redis.call('ZADD', keys, 0, key)
        end
    end
    return true
end

-- `rewrite` and `delete` take the keys of `append`, and then those of the rows.
local function begin_change()
    local keys, values = table.remove(KEYS), table.remove(KEYS)
    local found = redis.call('HMGET', log, 'info', 'summary')
    local is_same = (found[1] or '') == arg() and (found[2] or '') == arg()
    if not (is_same and swap_rows(values, keys)) then return false end
    redis.pcall('PUBLISH', arg(), 'rewritten')
    return true
end

local functions = {}

function functions.rewrite()
    if not begin_change() then return 0 end
    local id = arg()
    for _ = 1, tonumber(arg()) do redis.call('HSET', log, arg(), arg()) end
    if position < #ARGV then set_summary(id) end
    return 1
end

function functions.delete()
    if not begin_change() then return 0 end
    local id, sort_key = arg(), arg()
    redis.call('DEL', records, log, answers)
    redis.call('ZREM', deadlines, id)
    redis.call('ZREM', changes, id)
    set_indexes(sort_key, 0)
    return 1
end

function functions.create()
    if redis.call('EXISTS', log, records) > 0 then return 0 end
    local id, due, seal, info = arg(), arg(), arg(), arg()
    local number, hash
    for _ = 1, tonumber(arg()) do
        number, hash = arg(), arg()
        add_record(number, hash, arg(), arg(), arg())
    end
    redis.call('HSET', log, 'info', info, 'number', number, 'hash', hash)
    set_seal(seal)
    set_due(deadlines, id, due)
    set_summary(id)
    return 1
end

function functions.append()
    local id, due, seal, follows, channel, writer = arg(), arg(), arg(), arg(), arg(), arg()
    local edition, turns = arg(), arg()
    local number, hash, public, parts, texts = arg(), arg(), arg(), arg(), arg()
    local head = redis.call('HMGET', log, 'number', 'hash', 'edition')
    if tonumber(head[1]) ~= number - 1 or head[2] ~= follows then
        local stored = redis.call('XRANGE', records, number, number)[1]
        local has_seal = seal == '' or redis.call('HGET', log, 'seal') == seal
        return stored and stored[2][2] == hash and has_seal and 1 or 0
    end
    local has_text = texts ~= '' or position < #ARGV
    if has_text and head[3] and tonumber(head[3]) > tonumber(edition) then return 0 end
    add_record(number, hash, public, parts, texts)
    set_seal(seal)
    redis.call('HSET', log, 'number', number, 'hash', hash, 'turns', turns)
    set_due(deadlines, id, due)
    if position < #ARGV then set_summary(id) end
    redis.pcall('PUBLISH', channel, writer .. ' ' .. number)
    return 1
end

function functions.add_seal()
    if redis.call('EXISTS', log) == 1 then redis.call('HSETNX', log, 'seal', arg()) end
end

function functions.add_answer()
    local declaration, seat, answer = arg(), arg(), arg()
    local head = redis.call('HMGET', log, 'number', 'seal')
    local latest = redis.call('HMGET', answers, 'declaration', 'number')
    if not head[1] or head[2] then return end
    if latest[1] == declaration then return redis.call('HSETNX', answers, seat, answer) end
    -- A declaration is at or near the end of its log, so the search begins there.
    for number = tonumber(head[1]), (latest[2] or -1) + 1, -1 do
        local stored = redis.call('XRANGE', records, number, number)[1]
        if stored and stored[2][2] == declaration then
            redis.call('DEL', answers)
            redis.call('HSET', answers, 'declaration', declaration, 'number', number, seat, answer)
            return
        end
    end
end

-- One damaged log must not fail a list.
function functions.fields()
    local one, other, rows = arg(), arg(), {}
    for index, key in ipairs(KEYS) do
        local row = redis.pcall('HMGET', key, one, other)
        rows[index] = row.err and {'', ''} or row
    end
    return rows
end

function functions.claim_due()
    local now, claimed_until, limit = arg(), arg(), arg()
    local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', now, 'LIMIT', 0, limit)
    for _, id in ipairs(due) do redis.call('ZADD', KEYS[1], claimed_until, id) end
    return due
end

function functions.reschedule()
    local id, claimed_until, due = arg(), arg(), arg()
    if tonumber(redis.call('ZSCORE', KEYS[1], id)) == tonumber(claimed_until) then
        set_due(KEYS[1], id, due)
    end
end

function functions.beat()
    local heartbeat, outages, now, gap = KEYS[1], KEYS[2], arg(), arg()
    local last = redis.call('GET', heartbeat) or now
    redis.call('SET', heartbeat, now - last > 0 and now or last)
    if now - last > tonumber(gap) then redis.call('ZADD', outages, now, last) end
    -- Redis may have been emptied, or put back from an older copy.
    take_over(KEYS[3])
end

function functions.take_over() take_over(KEYS[1]) end

function functions.swap()
    if redis.call('GET', KEYS[1]) ~= arg() then return 0 end
    redis.call('SET', KEYS[1], arg())
    return 1
end

function functions.scan_rows()
    local rows = redis.call('ZRANGEBYLEX', KEYS[2], arg(), arg(), 'LIMIT', 0, arg())
    for index, key in ipairs(rows) do rows[index] = {key, redis.call('HGET', KEYS[1], key)} end
    return rows
end

function functions.swap_rows() return swap_rows(KEYS[1], KEYS[2]) and 1 or 0 end

function functions.check() end

function functions.set_default()
    if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('SET', KEYS[1], arg()) end
    return redis.call('GET', KEYS[1])
end

return functions[arg()]()
