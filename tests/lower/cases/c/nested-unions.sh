# Classifying a result takes linear time, however many paths lead to one member.
{
  echo 'union U0 { int a; };'
  for i in $(seq 40); do echo "union U$i { union U$((i - 1)) a, b; };"; done
  echo 'union U40 same(union U40 given) { return given; }'
} > unions.c
timeout 20 quern cc -c unions.c
