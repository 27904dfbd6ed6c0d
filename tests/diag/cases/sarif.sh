# A SARIF log is JSON that holds each diagnostic with its place and its notes.
printf 'int f(void) { /* 한글 */ int spare; return puts("\\"\xff"); }\n' >'a b.c'
echo 'int clean;' >clean.c
mkdir out
quern cc -Wall -fdiagnostics-format=sarif-stderr -c 'a b.c' 2>log
quern cc -fdiagnostics-format=sarif-file -c clean.c -o out/clean.o
python3 - <<'END'
import json
results = json.load(open("log"))["runs"][0]["results"]
implicit, unused = [result for result in results if result["ruleId"] != "-Winvalid-utf8"]
assert "<stdio.h>" in implicit["relatedLocations"][0]["message"]["text"]
assert (unused["ruleId"], unused["level"]) == ("-Wunused-variable", "warning")
assert unused["locations"] == [{"physicalLocation": {"artifactLocation": {"uri": "a%20b.c"},
                                                     "region": {"startLine": 1, "startColumn": 28}}}]
assert json.load(open("out/clean.c.sarif"))["runs"][0]["results"] == []
END
if quern cc -fdiagnostics-format=sarif-stderr -include missing.h -c clean.c 2>log; then exit 1; fi
python3 -c 'import json; assert json.load(open("log"))["runs"][0]["results"][0]["level"] == "error"'
