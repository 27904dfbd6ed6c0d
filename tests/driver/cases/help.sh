# The manual's page is the table's own output. `make golden` rewrites it.
source "$ROOT/tests/support/script.sh"

quern cc --help=markdown | diff - "$ROOT/docs/options.md"
quern cc --help | has '^  -isystem <folder> +Search'
quern --help | has '^  ld +Link'

# No two rows claim one spelling.
quern cc --help=markdown | grep '^| `' | cut -d'|' -f2 | grep -o '`[^`]*`' | sort | uniq -d | lacks .
quern cc --help=names | has '^-fno-strict-aliasing$'
