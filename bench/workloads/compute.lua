-- Arithmetic, arrays and calls: the interpreter's dispatch loop.
local function count_primes(limit)
  local composite, count = {}, 0
  for n = 1, limit do composite[n] = false end
  for n = 2, limit do
    if not composite[n] then
      count = count + 1
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end
  return count
end

local function partitions(total, largest)
  if total == 0 then return 1 end
  if total < 0 or largest == 0 then return 0 end
  return partitions(total - largest, largest) + partitions(total, largest - 1)
end

local function longest_collatz(limit)
  local best = 0
  for start = 1, limit do
    local n, steps = start, 0
    while n ~= 1 do
      n = n & 1 == 0 and n >> 1 or 3 * n + 1
      steps = steps + 1
    end
    if steps > best then best = steps end
  end
  return best
end

local function escaping_points(size)
  local escaped = 0
  for point = 0, size * size - 1 do
    local cx, cy, x, y = point % size * 3 / size - 2, point // size * 3 / size - 1.5, 0.0, 0.0
    for _ = 1, 60 do
      x, y = x * x - y * y + cx, 2 * x * y + cy
      if x * x + y * y > 4 then
        escaped = escaped + 1
        break
      end
    end
  end
  return escaped
end

print(count_primes(1000000), partitions(48, 48), longest_collatz(30000), escaping_points(300))
