-- SPDX-License-Identifier: MIT
-- Ordinary computation, and each way in which Lua calls C through a pointer.

local function tree(depth)
  return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end
local function count(node)
  return node[1] and 1 + count(node[1]) + count(node[2]) or 1
end
for _, mode in ipairs { "incremental", "generational" } do
  collectgarbage(mode)
  local nodes = 0
  for _ = 1, 6 do nodes = nodes + count(tree(10)) end
  print("trees", mode, nodes)
end

local composite, primes = {}, {}
for n = 2, 60000 do
  if not composite[n] then
    primes[#primes + 1] = n
    for multiple = n * n, 60000, n do composite[multiple] = true end
  end
end
print("primes", #primes, primes[#primes])

local area = 0
for step = 1, 20000 do area = area + math.sqrt(1 - (step / 20000) ^ 2) / 5000 end
print("pi", ("%.8f"):format(area))

math.randomseed(7)
local words = {}
for i = 1, 3000 do
  local letters = {}
  for j = 1, math.random(2, 6) do letters[j] = string.char(math.random(97, 104)) end
  words[i] = table.concat(letters)
end
local text, seen, distinct = table.concat(words, " "), {}, {}
for word in text:gmatch("%a+") do
  if not seen[word] then distinct[#distinct + 1] = word end
  seen[word] = (seen[word] or 0) + 1
end
table.sort(distinct, function(a, b) return seen[a] > seen[b] or seen[a] == seen[b] and a < b end)
print("words", #distinct, table.concat(distinct, ",", 1, 8))
print("gsub", select(2, text:gsub("(%a)%1", string.upper)), utf8.len(text .. "\u{e9}"))
print("pack", string.unpack("<i3zd", string.pack("<i3zd", -5, "key", 0.5)))

-- A yield inside pcall resumes through a stored continuation; an error is a longjmp.
local produce = coroutine.wrap(function()
  for i = 1, 3000 do
    local _, thrown = pcall(function() coroutine.yield(i); error({ value = i }) end)
    coroutine.yield(thrown.value)
  end
end)
local total = 0
for _ = 1, 6000 do total = total + produce() end
print("coroutines", total)

local Vector = {}
Vector.__add = function(a, b) return setmetatable({ a[1] + b[1], a[2] + b[2] }, Vector) end
Vector.__tostring = function(v) return ("(%d, %d)"):format(v[1], v[2]) end
local sum = setmetatable({ 0, 0 }, Vector)
for i = 1, 5000 do sum = sum + { i, -2 * i } end
print("metamethods", sum)

local finalised = 0
for _ = 1, 500 do setmetatable({}, { __gc = function() finalised = finalised + 1 end }) end
collectgarbage()
print("finalisers", finalised)

-- The reader, the writer, the hook, the warning function and a file's close function.
local pieces = { "local n = ... ", "return n ", "* 6" }
local compiled = assert(load(function() return table.remove(pieces, 1) end))
print("load", load(string.dump(compiled), "dumped", "b")(7))
local calls = 0
debug.sethook(function() calls = calls + 1 end, "c")
count(tree(5))
debug.sethook()
print("hook", calls)
warn("@on")
warn("one ", "warning")
do
  local file <close> = assert(io.open("words.txt", "w"))
  file:write(table.concat(words, "\n"))
end
local lines = 0
for _ in io.lines("words.txt") do lines = lines + 1 end
print("lines", lines)
