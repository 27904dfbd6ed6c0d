// Stage 5: the object file. Its instructions beside their bytes, its sections in hexadecimal, and its symbols.
"use strict";

const BYTES_PER_ROW = 16;

/** @type {[RegExp, string][]} */
const SECTION_MEANINGS = [
  [/^\.text/, "machine code"],
  [/^\.rodata\.str/, "string literals"],
  [/^\.rodata/, "constants"],
  [/^\.data\.rel\.ro/, "constants that hold addresses"],
  [/^\.data/, "variables with a first value"],
  [/^\.bss/, "variables that start as zeros; it takes no room in the file"],
  [/^\.t(data|bss)/, "each thread's own variables"],
  [/^\.eh_frame/, "how to unwind the stack"],
  [/^\.gcc_except_table/, "what catches each exception"],
  [/^\.init_array/, "functions to call before main"],
  [/^\.fini_array/, "functions to call at exit"],
  [/^\.init$/, "code that runs at start-up"],
  [/^\.fini$/, "code that runs at exit"],
  [/^\.plt/, "stubs for calls into shared libraries"],
  [/^\.got/, "addresses that the loader fills in"],
  [/^\.interp/, "the dynamic linker's path"],
  [/^\.dynamic/, "directions for the dynamic linker"],
  [/^\.dyn(sym|str)/, "symbols for the dynamic linker"],
  [/^\.(gnu\.)?hash/, "an index of the dynamic symbols"],
  [/^\.gnu\.version/, "the versions that are needed"],
  [/^\.rela/, "fields for the loader to patch"],
  [/^\.note\.GNU-stack/, "says that the stack need not be executable"],
  [/^\.note/, "notes for the system"],
  [/^\.debug/, "for a debugger"],
  [/^\.comment/, "who made the file"],
];

/** @param {string} name */
function sectionMeaning(name) {
  return SECTION_MEANINGS.find(([pattern]) => pattern.test(name))?.[1] ?? "";
}

/** @param {ObjectSymbol} symbol */
function targetName(symbol) {
  const section = symbol.letter ? undefined : sectionsOf(chosen.unit).find(({ data }) => data.index === symbol.section);
  return section?.data.name ?? briefName(symbol);
}

/** A branch shows its target by name where it has one. @param {Instruction} instruction */
function assemblyText({ text, targets }) {
  const mnemonic = DIRECT_BRANCH.exec(text)?.[1];
  const target = mnemonic && targets.length > 0 && targetName(targets[0]);
  return (target ? `${mnemonic}\t${target}` : text).replace(/^([^\t]*)\t/, (_, word) => `${word.padEnd(7)} `);
}

let showsLinkedBytes = false;

/** @param {Section} section */
function shownBytes({ data, placed }) {
  return showsLinkedBytes && placed?.bytes ? placed.bytes : data.bytes;
}

function linkedBytesSwitch() {
  return (
    chosen.unit.placement !== null &&
    checkbox("linked-bytes", "Show the bytes after linking", showsLinkedBytes, (isOn) => {
      showsLinkedBytes = isOn;
      drawPage();
    })
  );
}

/** @param {Section} section @param {number} offset */
function relocationAt(section, offset) {
  const relocation = lastPassing(section.relocations, (item) => item.offset <= offset);
  return relocation && offset < relocation.offset + relocation.size ? relocation : undefined;
}

/** @param {Section} section @param {number} offset @param {boolean} [isChosen] */
function drawByte(section, offset, isChosen) {
  const relocation = relocationAt(section, offset);
  const byte = h(
    `span.byte${relocation ? ".patched" : ""}${isChosen ? ".picked" : ""}`,
    shownBytes(section).slice(2 * offset, 2 * offset + 2),
  );
  if (relocation) byte.title = `${relocation.type} ${targetName(relocation.symbol)}`;
  return byte;
}

/** @typedef {{depth: number, owner: ObjectSymbol | undefined, instruction: Instruction}} AssemblyRow */

/** Each function's instructions below a row for its name. The user's functions come first. */
const assemblyRows = remembered((/** @type {UnitData} */ unit) => {
  const rows = codeOf(unit).flatMap((instruction, index, code) => {
    const { owner } = instruction;
    const isFirst = index === 0 || code[index - 1].owner !== owner;
    return (isFirst ? [0, 1] : [1]).map((depth) => ({ depth, owner, instruction }));
  });
  const isFolded = (/** @type {AssemblyRow} */ row) => isFromSystem(unit, row.owner);
  return [...rows.filter((row) => !isFolded(row)), ...rows.filter(isFolded)];
});

/** @param {UnitData} unit @param {ObjectSymbol | undefined} symbol */
function isFromSystem(unit, symbol) {
  return symbol !== undefined && symbol.place > 0 && !isUsers(unit, symbol.place);
}

/** @param {Instruction} instruction @returns {Child[]} */
function drawInstruction(instruction) {
  const { section, offset, length, place } = instruction;
  const [address, text] = [addressOf(instruction), assemblyText(instruction)];
  const targets = instruction.targets.map(targetName).filter((name) => !text.endsWith(` ${name}`));
  const [, mnemonic, operands] = /^(\S*)(.*)$/s.exec(text) ?? [];
  return [
    h("span.number.dim", isUsers(chosen.unit, place) ? String(locate(chosen.unit, place)?.line) : ""),
    h("span.code.number.dim", offset.toString(16)),
    h("span.code.number.address", address?.toString(16)),
    h("span.code", ...Array.from({ length }, (_, index) => drawByte(section, offset + index))),
    withAttributes(
      h(
        "span.code",
        h("span.keyword", mnemonic),
        operands,
        targets.length > 0 && h("span.target", `  → ${targets.join(", ")}`),
      ),
      { title: text },
    ),
  ];
}

/** @returns {Child[]} */
function drawAssembly() {
  const { unit } = chosen;
  const isOpen = (/** @type {AssemblyRow} */ row) =>
    foldings.get(row) ?? (row.owner?.name === chosen.symbol || !isFromSystem(unit, row.owner));
  return [
    h(
      ".toolbar",
      h("span.legend", h("span.byte.patched", "00"), "bytes that the linker fills in"),
      linkedBytesSwitch(),
    ),
    list({
      id: "assembly",
      label: "Instructions",
      subject: unit,
      rows: unfolded(assemblyRows(unit), isOpen),
      empty: "This object has no code.",
      columns: [
        [" Line", "38px"],
        [" Offset", "46px"],
        [" Address", "58px"],
        ["Bytes", "216px"],
        ["Instruction", "minmax(0, 1fr)"],
      ],
      draw: (row) =>
        row.depth
          ? drawInstruction(row.instruction)
          : [
              h(
                "span.wide.code",
                twig(0, isOpen(row)),
                h("b", row.owner ? nameCell(row.owner) : row.instruction.section.data.name),
              ),
            ],
      mark: (row) =>
        row.depth
          ? markInstruction(row.instruction)
          : chosen.isBySymbol && row.owner?.name === chosen.symbol
            ? "chosen"
            : "",
      classes: (row) => (row.depth ? "" : "heading"),
      pick: (row) =>
        row.depth || !row.owner ? chooseInstruction(row.instruction) : chooseSymbol(unit, row.owner.name),
      fold: (row, open) => row.depth || setFolding(row, isOpen(row), open),
    }),
  ];
}

/** The bytes of a section that belong to the selection. @param {Section} section @returns {[number, number][]} */
function chosenRanges(section) {
  const symbol = section.symbols.find(({ name }) => name === chosen.symbol);
  if (symbol && (chosen.isBySymbol || !section.code.length)) return [[symbol.offset, symbol.offset + symbol.size]];
  return section.code
    .filter((item) => markInstruction(item) === "chosen")
    .map(({ offset, length }) => [offset, offset + length]);
}

/** @param {Section} section @param {number} offset */
function chooseByte(section, offset) {
  const instruction = lastPassing(section.code, (item) => item.offset <= offset);
  const symbol = lastPassing(section.symbols, (item) => item.offset <= offset);
  if (instruction) chooseInstruction(instruction);
  else if (symbol) chooseSymbol(chosen.unit, symbol.name);
}

/** @param {Section} section */
function drawHex(section) {
  const digits = shownBytes(section);
  const ranges = chosenRanges(section);
  const overlaps = (/** @type {number} */ from, /** @type {number} */ to) =>
    (lastPassing(ranges, ([start]) => start < to)?.[1] ?? 0) > from;
  const drawRow = (/** @type {number} */ start) => {
    const offsets = Array.from(
      { length: Math.min(BYTES_PER_ROW, digits.length / 2 - start) },
      (_, index) => start + index,
    );
    const characters = offsets
      .map((at) => parseInt(digits.slice(2 * at, 2 * at + 2), 16))
      .map((code) => (code >= 32 && code < 127 ? String.fromCharCode(code) : "·"));
    const bytes = offsets.map((at) => drawByte(section, at, overlaps(at, at + 1)));
    bytes.forEach((byte, index) =>
      byte.addEventListener("click", () => {
        clicked = start + index;
      }),
    );
    return [h("span.gutter", start.toString(16)), h("span.bytes", ...bytes), h("span.dim", characters.join(""))];
  };
  let clicked = -1;
  const rows = Array.from(
    { length: Math.ceil(digits.length / 2 / BYTES_PER_ROW) },
    (_, index) => index * BYTES_PER_ROW,
  );
  const view = list({
    id: "hex",
    label: `The bytes of ${section.data.name}`,
    subject: section,
    draw: drawRow,
    rows,
    empty: section.data.size
      ? `Its ${counted(section.data.size, "byte")} are all zero, so the file does not hold them.`
      : "This section is empty.",
    mark: (start) => (overlaps(start, start + BYTES_PER_ROW) ? "related" : ""),
    pick: (start) => chooseByte(section, clicked >= start && clicked < start + BYTES_PER_ROW ? clicked : start),
  });
  if (rows.length) Object.assign(view.style, { flexGrow: 3, maxHeight: `${rows.length * ROW_HEIGHT + 14}px` });
  return view;
}

/** @param {Section} section */
function drawRelocations(section) {
  const ranges = chosenRanges(section);
  const relocations = list({
    id: "relocations",
    label: "Relocations",
    subject: section,
    rows: section.relocations,
    columns: [
      [" Offset", "52px"],
      ["Relocation", "210px"],
      ["Needs the address of", "minmax(0, 1fr)"],
    ],
    draw: (item) => [
      h("span.code.number", item.offset.toString(16)),
      cell(".code", item.type),
      cell(
        ".code.target",
        targetName(item.symbol) + (item.addend > 0 ? ` + ${item.addend}` : item.addend ? ` − ${-item.addend}` : ""),
      ),
    ],
    mark: (item) => (ranges.some(([start, end]) => start <= item.offset && item.offset < end) ? "chosen" : ""),
    pick: (item) => chooseByte(section, item.offset),
  });
  relocations.style.flex = `1 1 ${Math.min(section.relocations.length, 4) * ROW_HEIGHT + 30}px`;
  return relocations;
}

/** @type {Section | undefined} */
let shownSection;

/** @returns {Child[]} */
function drawSections() {
  const sections = sectionsOf(chosen.unit);
  const holder = lastChange.isNew && sections.find((item) => chosenRanges(item).length);
  const section = (shownSection =
    holder || (shownSection && sections.includes(shownSection) ? shownSection : sections[0]));
  if (!section) return [notice("This object has no section.")];
  const { name, size, bytes, permissions, alignment } = section.data;
  const names = list({
    id: "sections",
    label: "Sections",
    subject: sections,
    rows: sections,
    columns: [
      ["Section", "minmax(0, 1fr)"],
      [" Bytes", "48px"],
    ],
    draw: ({ data }) => [cell(".code", data.name), h("span.number.dim", data.size.toLocaleString("en"))],
    mark: (item) => (item === section ? "chosen" : ""),
    classes: () => "choice",
    pick: (item) => {
      shownSection = item;
      drawPage();
    },
  });
  names.classList.add("side");
  const facts = [
    sectionMeaning(name),
    permissions,
    `aligned to ${alignment}`,
    bytes && bytes.length < 2 * size && "only its start is shown",
  ];
  return [
    h(
      ".split",
      names,
      h(
        ".column",
        h(
          ".toolbar",
          h("span", h("code", clip(name, 30)), h("span.dim", `  ${facts.filter(Boolean).join(" · ")}`)),
          linkedBytesSwitch(),
        ),
        drawHex(section),
        section.relocations.length > 0 && drawRelocations(section),
      ),
    ),
  ];
}

/** @param {string} letter */
function letterBadge(letter) {
  return withAttributes(h(/[Uwv]/.test(letter) ? "span.letter.undefined" : "span.letter", letter), {
    title: report.letters[letter] ?? "",
  });
}

/** @param {ObjectData} object @returns {Child[]} */
function drawSymbols(object) {
  const { unit } = chosen;
  const listed = object.symbols.filter(({ letter }) => letter);
  const system = listed.filter((symbol) => isFromSystem(unit, symbol));
  const isOpen = foldings.get(object) ?? system.some(({ name }) => name === chosen.symbol);
  const names = new Map(object.sections.map(({ index, name }) => [index, name]));
  return [
    list({
      id: "symbols",
      label: "Symbols",
      subject: object,
      empty: "This object has no symbols.",
      rows: [
        ...listed.filter((symbol) => !isFromSystem(unit, symbol)),
        ...(system.length ? [null] : []),
        ...(isOpen ? system : []),
      ],
      columns: [
        ["Symbol", "minmax(0, 4fr)"],
        ["nm", "22px"],
        ["Meaning", "minmax(0, 5fr)"],
        ["Section and offset", "minmax(0, 2.4fr)"],
        [" Bytes", "48px"],
      ],
      draw: (symbol) =>
        !symbol
          ? [h("span.wide", twig(0, isOpen), `${counted(system.length, "symbol")} from system headers`)]
          : [
              nameCell(symbol),
              h("span", letterBadge(symbol.letter)),
              cell("", report.letters[symbol.letter] ?? ""),
              cell(
                ".code.dim",
                symbol.section ? `${clip(names.get(symbol.section) ?? "", 12)}+${hex(symbol.offset)}` : "",
              ),
              h("span.number.dim", symbol.section ? String(symbol.size) : ""),
            ],
      mark: (symbol) => (symbol ? markSymbol(symbol.name) : ""),
      pick: (symbol) => symbol && chooseSymbol(unit, symbol.name),
      fold: (symbol, open) => symbol || setFolding(object, isOpen, open),
    }),
  ];
}
