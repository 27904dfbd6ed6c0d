-- repeat.lua COUNT SCRIPT...: runs the scripts that many times.
for _ = 1, tonumber(arg[1]) do
  for index = 2, #arg do dofile(arg[index]) end
end
