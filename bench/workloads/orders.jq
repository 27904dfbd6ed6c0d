# Makes a list of orders, sends it through JSON text, and sums it up by customer.
[range(12000) | {id: ., customer: "c\(. * 7919 % 503)", lines: [range(. % 5 + 1) as $n | {price: (. * $n % 97), count: $n}]}]
| tojson | fromjson
| map(.total = (.lines | map(.price * .count) | add))
| group_by(.customer)
| map({customer: .[0].customer, total: (map(.total) | add), largest: (max_by(.total) | .id)})
| sort_by(-.total)
| [length, .[0], .[-1]]
