# The commands of docs/tour.md print what it shows. `...` stands for any lines, and numbers may differ.
cp "$ROOT"/examples/shop/* .
python3 - "$ROOT/docs/tour.md" <<'END'
import re, subprocess, sys

def loosely(text):
    return re.sub(r"\b(0x)?[0-9][0-9a-f]*\b", "N", " ".join(text.split()))

blocks = re.findall(r"^```console\n(.*?)^```", open(sys.argv[1]).read(), re.MULTILINE | re.DOTALL)
examples = [example.splitlines() for block in blocks for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]]
assert len(examples) > 10
for command, *shown in examples:
    result = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    pattern = "".join(r"(.*\n)*" if line.strip() == "..." else re.escape(loosely(line)) + r"\n" for line in shown)
    printed = "".join(loosely(line) + "\n" for line in result.stdout.splitlines())
    assert re.fullmatch(pattern, printed), f"{command}\n{result.stdout}"
    assert result.returncode == any("error:" in line for line in shown), command
END
