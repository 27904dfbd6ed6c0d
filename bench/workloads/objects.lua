-- Tables, strings, closures and coroutines: the runtime library and the collector.
local Node = {}
Node.__index = Node

function Node.grow(depth)
  local node = setmetatable({}, Node)
  if depth > 0 then node.left, node.right = Node.grow(depth - 1), Node.grow(depth - 1) end
  return node
end

function Node:size() return self.left and 1 + self.left:size() + self.right:size() or 1 end

local nodes = 0
for _ = 1, 30 do nodes = nodes + Node.grow(12):size() end

local state, words = 1, {}
for i = 1, 60000 do
  state = (state * 1103515245 + 12345) % 2147483648
  words[i] = string.format("%s%x", string.char(97 + state % 26), state >> 16)
end
local text = table.concat(words, " "):gsub("%d", function(digit) return string.char(103 + digit) end)

local counts, distinct = {}, {}
for word in coroutine.wrap(function() for found in text:gmatch("%a+") do coroutine.yield(found) end end) do
  if not counts[word] then distinct[#distinct + 1] = word end
  counts[word] = (counts[word] or 0) + 1
end
table.sort(distinct, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)

print(nodes, #text, #distinct, distinct[1], distinct[#distinct // 2]:upper())
