# Counts the words, calls and numbers of the first `lines` lines of a text.
NR > lines { exit }
{
  for (i = 1; i <= NF; i++) seen[tolower($i)]++
  if (match($0, /[A-Za-z_][A-Za-z0-9_]*\(/)) calls[substr($0, RSTART, RLENGTH - 1)]++
  line = $0
  numbers += gsub(/[0-9]+/, "#", line)
  pieces += split(line, parts, /[,;]/)
  for (i = length(line); i > 0; i -= 7) sum = (sum * 31 + i) % 1000003
}
END {
  for (word in seen) { words++; if (seen[word] > most) most = seen[word] }
  for (name in calls) called++
  print words, most, called, numbers, pieces, sum
}
