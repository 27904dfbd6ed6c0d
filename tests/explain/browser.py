#!/usr/bin/env python3
"""Clicks through the reports of quern explain in one headless Chromium. It writes into the current folder."""

import argparse
import re
import shutil
import subprocess
import time
from pathlib import Path

from chromium import Chromium

ROOT = Path(__file__).resolve().parents[2]
INPUTS = [*(ROOT / "examples" / "shop").iterdir(), *(ROOT / "tests" / "explain" / "cases" / "inputs").iterdir()]
STAGE_TABS = [1, 3, 2, 2, 3, 4]


def run(*command: str, status: int = 0) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == status, f"{command}: {result.returncode}: {result.stderr}"
    return result.stdout


def explain(browser: Chromium, *arguments: str, status: int = 0) -> None:
    run("quern", "explain", *arguments, "-o", "report.html", status=status)
    browser.open(Path("report.html"))


def nm_of_plain_build(compiler: str, *arguments: str) -> dict[str, int]:
    """The addresses that binutils finds in a program built without explain."""
    run("quern", compiler, *arguments, "-o", "plain")
    lines = re.findall(r"^([0-9a-f]{16}) . (.*)", run("nm", "-C", "plain"), re.MULTILINE)
    return {name: int(address, 16) for address, name in lines}


def show(browser: Chromium, stage: int, tab: int = 0) -> None:
    browser.click(f"#stage-{stage}")
    if tab:
        browser.click(f"#tab-{tab}")


def expect(browser: Chromium, selector: str, pattern: str) -> None:
    texts = browser.texts(selector)
    assert any(re.search(pattern, text) for text in texts), f"no {selector} matches {pattern!r}: {texts}"


def pick(browser: Chromium, dropdown: str, start: str) -> None:
    """A dropdown's own list is the system's, and beyond the mouse's reach."""
    browser.evaluate("""(id, start) => {
        const select = document.getElementById(id);
        select.value = [...select.options].find((option) => option.text.startsWith(start)).value;
        select.dispatchEvent(new Event("change"));
    }""", dropdown, start)


def trail_address(browser: Chromium) -> int:
    return int(browser.texts("#trail-address .code")[0], 16)


def visit_every_view(browser: Chromium) -> None:
    for stage, tabs in enumerate(STAGE_TABS, 1):
        for tab in range(1, tabs + 1):
            show(browser, stage, tab if tabs > 1 else 0)
            assert browser.evaluate("() => document.documentElement.scrollWidth <= window.innerWidth")


def check_addresses(browser: Chromium, addresses: dict[str, int], wanted: set[str]) -> None:
    show(browser, 6, 2)
    names = browser.evaluate("() => [...document.querySelectorAll('#addresses .name')].map((name) => name.title)")
    shown = dict(zip(names, browser.texts("#addresses .address"), strict=True))
    assert wanted <= shown.keys(), shown
    for name, address in shown.items():
        assert int(address, 16) == addresses[name], (name, address, addresses[name])


def two_c_files(browser: Chromium) -> None:
    addresses = nm_of_plain_build("cc", "shop.c", "stock.c")
    explain(browser, "shop.c", "stock.c")
    assert trail_address(browser) == addresses["main"]
    check_addresses(browser, addresses, {"main", "deliver", "sell", "in_stock"})

    # A symbol, chosen in the link, is marked in every view.
    show(browser, 6, 1)
    expect(browser, ".party", "libc.so.6")
    browser.click('.symbol[data-name="deliver"]')
    assert trail_address(browser) == addresses["deliver"]
    expect(browser, "#lines .chosen", r"^5 void deliver")
    for stage, tab, pattern in [(1, 0, r"^5 void deliver"), (2, 3, "BOTTLES_PER_CRATE 12"), (3, 1, "function deliver"),
                                (4, 1, "function @deliver"), (5, 1, "deliver"), (5, 3, "deliver T code, visible"),
                                (6, 2, r"deliver T stock.c \.text\+0x0")]:
        show(browser, stage, tab)
        expect(browser, "#view .chosen", pattern)

    # A line's address is where the disassembler finds the first of its instructions.
    pick(browser, "file", "shop.c")
    browser.click("#lines .row", "deliver(2)")
    show(browser, 5, 1)
    browser.click("#assembly .chosen", "deliver")
    address = trail_address(browser)
    assert re.search(rf"^ *{address:x}:.*call.*<deliver>", run("objdump", "-d", "plain"), re.MULTILINE)
    expect(browser, "#lines .chosen", r"deliver\(2\)")
    browser.click("#tab-2")
    expect(browser, "#relocations .chosen", "R_X86_64_PLT32 deliver")
    assert browser.texts("#hex .picked") == ["e8", "00", "00", "00", "00"]
    browser.click("#linked-bytes")
    distance = (addresses["deliver"] - address - 5).to_bytes(4, "little", signed=True)
    assert "".join(browser.texts("#hex .picked.patched")) == distance.hex()
    show(browser, 6, 1)
    expect(browser, ".symbol.related", "deliver")

    browser.click("#tab-3")
    expect(browser, "#imports .row", r"^printf libc\.so\.6 GLIBC_2\.2\.5 the stub at 0x")
    browser.click("#tab-4")
    expect(browser, ".section.chosen", rf"\.text.*at {address:#x}$")
    browser.click("#randomize")
    base = int(browser.texts(".toolbar code")[0], 16)
    expect(browser, ".section.chosen", rf"at {base + address:#x}$")

    show(browser, 2, 1)
    assert len(browser.texts("#includes .row")) <= 4
    browser.click("#includes .row:has([title$='/stdio.h']) .folds")
    expect(browser, "#includes .row", "stddef.h")


def keyboard_and_themes(browser: Chromium) -> None:
    """Goes on with the report that is open."""
    browser.press("/", *"sell", "Enter")
    expect(browser, "#lines .chosen", "int sell")
    browser.press("ArrowDown", "3")
    expect(browser, "#tree .chosen", "declaration sold int")
    browser.press("v", "End")
    expect(browser, "#lines .chosen", "return sold")
    browser.press("s", "Home")
    expect(browser, "#lines .chosen", "#include")
    browser.press("]", "6")
    expect(browser, "#stages [aria-selected=true]", "Link")

    def brightness() -> int:
        colour = browser.evaluate("() => getComputedStyle(document.body).backgroundColor")
        return int(re.findall(r"\d+", colour)[0])

    browser.set_theme("dark")
    assert brightness() < 64
    browser.press("t")
    assert brightness() > 192


def phases_and_passes(browser: Chromium) -> None:
    explain(browser, "-O2", "-c", "prices.c")
    for phase, pattern in [(2, r"15 long total = \\↵ 7;"), (5, "74 65 61"), (6, "one string of 7 bytes")]:
        browser.click(f"#phase-{phase}")
        expect(browser, "#changes .row", pattern)
    expect(browser, "#lines .skipped", "ROUNDING 0")
    show(browser, 2, 1)
    expect(browser, "#includes .row", "prices.h skipped: guard PRICES_H")
    browser.click("#tab-2")
    expect(browser, "#branches .row", r"#if VAT > 20 skipped VAT is 19 \(prices.h:4\)")
    expect(browser, "#branches .row", "#else skipped an earlier branch was taken")
    browser.click("#lines .row", "WITH_VAT")
    browser.click("#tab-3")
    assert browser.texts("#macro-steps del") == ["WITH_VAT(clamp(prices[i]))", "VAT",
                                                 "PERCENT(clamp(prices[i]), 100 + 19)", "ROUNDING"]
    show(browser, 3)
    expect(browser, "#tree .chosen", "implicit conversion from int to long")
    show(browser, 4)
    expect(browser, ".note", "An unreachable statement was left out prices.c:28")
    browser.click("#steps .row", "promote")
    expect(browser, "#ir .removed", "; unused unused variable")
    notes = []
    for _ in range(4):
        browser.press("ArrowDown")
        notes += browser.texts(".note")
    assert any(re.search(r"unreachable branch b\d+ prices.c:24", note) for note in notes), notes
    browser.click("#tab-2")
    assert browser.texts(".block.chosen") and browser.texts(".edge.back")
    pick(browser, "function", "clamp")
    expect(browser, ".chip", "not in the object")


def private_names_and_long_uses(browser: Chromium) -> None:
    Path("private.c").write_text("""#define ADD(a, b) a + b
static int first, second;
static int twice(int n) { return 2 * n; }
int main(void) {
  second = 7;
  if (0) first = 1;
  while (first) if (second) break;
  return ADD(first,
             twice(3));
}
""")
    explain(browser, "private.c")
    show(browser, 5, 1)
    browser.press("/", *"second", "Enter")
    assert [text.split("→ ")[1] for text in browser.texts("#assembly .chosen")] == ["second", "second"]
    browser.press("/", *"twice", "Enter")
    expect(browser, "#assembly .chosen", "call.* twice")
    browser.click("#lines .row", "twice(3)")
    show(browser, 2, 3)
    expect(browser, "#macros .chosen", r"ADD\(first, twice")
    show(browser, 4, 1)
    assert [note for note in browser.texts(".note") if "left out" in note] == [
        "An unreachable statement was left out private.c:6"]


def iostream(browser: Chromium) -> None:
    addresses = nm_of_plain_build("c++", "greet.cpp")
    explain(browser, "greet.cpp")
    instance = "int sum<int>(std::vector<int, std::allocator<int> > const&)"
    check_addresses(browser, addresses, {"main", instance})
    browser.click("#lines .row", "double mean")
    show(browser, 3, 2)
    expect(browser, "#templates .chosen", r"int sum.*function greet.cpp:13 [\d.]+ ms")
    browser.click("#lines .row", "values{1, 2, 3}")
    expect(browser, "#templates .chosen", "_M_range_initialize.* function greet.cpp:12")
    browser.click("#lines .row", "T sum(")
    assert trail_address(browser) == addresses[instance]
    show(browser, 2, 1)
    expect(browser, "#includes .row", r"iostream .* \d+,\d{3} [\d.]+ ms")
    show(browser, 6, 3)
    expect(browser, "#imports .row", r"std::cout libstdc\+\+\.so\S* GLIBCXX_3\.4")
    visit_every_view(browser)


def failures(browser: Chromium) -> None:
    explain(browser, "shop.c", status=1)
    expect(browser, "#stages [aria-selected=true]", "! Link")
    expect(browser, ".symbol.missing", "deliver")
    expect(browser, "#view pre.error", "undefined.*deliver")
    expect(browser, "#lines .chosen + .error", "undefined.*deliver")
    show(browser, 5, 3)
    expect(browser, "#symbols .row", "deliver U undefined")
    visit_every_view(browser)

    Path("wrong.c").write_text("int right(void) { return 1; }\nint wrong(void) {\n  return missing;\n}\n")
    explain(browser, "wrong.c", status=1)
    expect(browser, "#stages [aria-selected=true]", "! Front end")
    expect(browser, "#lines .chosen + .error", "missing")
    expect(browser, "#tree .row", "function right")
    show(browser, 5)
    expect(browser, ".notice", "An error stopped wrong.c")


def text_stays_text(browser: Chromium) -> None:
    markup = "</script><img src=x onerror=alert(1)><!--<script>"
    source = Path(f"{markup}.c")
    source.parent.mkdir(exist_ok=True)
    source.write_bytes(f'#define M "{markup}"\r\n// \U0001f600 \xe9 {markup}\r\n'.encode() + b"/* \xff */ "
                       + f"const char* \xe9t\xe9 = M;\r\n#warning {markup}\r\nint main(void) {{}}\r\n".encode())
    explain(browser, str(source))
    expect(browser, "#command", re.escape(markup))
    assert browser.texts("#lines .string") == [f'"{markup}"']
    assert "\xe9t\xe9" in browser.texts("#lines .identifier")
    visit_every_view(browser)
    assert browser.evaluate("() => document.images.length") == 0


def time_opening(browser: Chromium, page: Path) -> None:
    start = time.monotonic()
    browser.open(page)
    browser.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    assert browser.texts("#lines .row")
    print(f"{page} opened in {time.monotonic() - start:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=Path, metavar="PAGE", help="only say how long this report takes to open")
    arguments = parser.parse_args()
    with Chromium() as browser:
        if arguments.time:
            return time_opening(browser, arguments.time)
        for path in INPUTS:
            shutil.copy(path, ".")
        for scenario in (two_c_files, keyboard_and_themes, phases_and_passes, private_names_and_long_uses, iostream,
                         failures, text_stays_text):
            print(scenario.__name__, flush=True)
            scenario(browser)


main()
