// The report's data, unpacked when a view first asks for it.
"use strict";

/** @type {ReportData} */
const report = JSON.parse(byId("report").textContent ?? "");

/**
 * @template Key, Value
 * @param {(key: Key) => Value} compute
 * @returns {(key: Key) => Value}
 */
function remembered(compute) {
  /** @type {Map<Key, Value>} */
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return /** @type {Value} */ (known.get(key));
  };
}

const parsePart = remembered((/** @type {number} */ number) => JSON.parse(byId(`part-${number}`).textContent ?? ""));

/**
 * @template T
 * @param {Part<T>} part
 * @returns {T | null}
 */
function load(part) {
  return typeof part === "number" ? parsePart(part) : part;
}

/**
 * The last of the items that passes a test that the earlier ones pass too.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} test
 * @returns {T | undefined}
 */
function lastPassing(items, test) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return items[low - 1];
}

/** @param {UnitData} unit @param {Place} place */
function locate(unit, place) {
  const file = lastPassing(unit.files, ([base]) => base < place);
  return file ? { source: report.sources[file[1]], line: place - file[0] } : null;
}

/** @param {UnitData} unit @param {SourceData} source @param {number} line @returns {Place} */
function placeIn(unit, source, line) {
  const file = unit.files.find(([, number]) => report.sources[number] === source);
  return file && line ? file[0] + line : 0;
}

/** @param {UnitData} unit @param {Place} place */
function placeName(unit, place) {
  const found = locate(unit, place);
  if (!found) return "";
  return /^<.*>$/.test(found.source.path) && found.source.text === null
    ? found.source.path
    : `${baseName(found.source.path)}:${found.line}`;
}

/** @param {UnitData} unit @param {Place} place */
function isUsers(unit, place) {
  return (locate(unit, place)?.source.text ?? null) !== null;
}

/** @param {Named} symbol */
function shownName(symbol) {
  return symbol.demangled ?? symbol.name;
}

/** A long C++ name without what it can spare: template arguments, then its result type and parameters. @param {Named} symbol */
function briefName(symbol) {
  const LONGEST = 36;
  const name = shownName(symbol);
  if (name.length <= LONGEST) return name;
  let [brief, depth] = ["", 0];
  for (const piece of name.split(/(operator(?:<=>|<<=?|>>=?|[<>]=?|->\*?) ?|[<>])/)) {
    if (piece === "<") brief += depth++ ? "" : "<…>";
    else if (piece === ">") --depth;
    else if (!depth) brief += piece.replace(/^(operator\S+) $/, "$1");
  }
  brief = brief.replace(/^[^(]* (?=[^ (]+<…>\()/, "");
  return brief.length <= LONGEST ? brief : brief.replace(/\((?!anonymous|\)).+\)/, "(…)");
}

/** @param {Named} symbol */
function nameCell(symbol) {
  return withAttributes(h("span.code.name", clip(briefName(symbol), 300)), { title: clip(shownName(symbol), 2000) });
}

const TOKEN_CLASSES = [
  "identifier",
  "keyword",
  "number",
  "character",
  "string",
  "punctuator",
  "comment",
  "other",
  "header",
];

/** @typedef {{number: number, text: string, tokens: {start: number, end: number, kind: string, isFirstPart: boolean}[]}} SourceLine */

/** A token that spans lines has a part in each. */
const linesOf = remembered((/** @type {TextData} */ data) => {
  /** @type {SourceLine[]} */
  const lines = data.text.split("\n").map((text, index) => ({ number: index + 1, text, tokens: [] }));
  let index = 0;
  let column = 0;
  for (let at = 0; at < data.tokens.length; at += 3) {
    column += data.tokens[at];
    while (column > lines[index].text.length && index + 1 < lines.length) column -= lines[index++].text.length + 1;
    const kind = TOKEN_CLASSES[data.tokens[at + 2]];
    let start = column;
    column += data.tokens[at + 1];
    for (let isFirstPart = true; ; isFirstPart = false, start = 0) {
      lines[index].tokens.push({ start, end: Math.min(column, lines[index].text.length), kind, isFirstPart });
      if (column <= lines[index].text.length || index + 1 === lines.length) break;
      column -= lines[index++].text.length + 1;
    }
  }
  if (lines.length > 1 && !lines[lines.length - 1].text) lines.pop();
  return lines;
});

/** @typedef {{depth: number, kind: string, detail: string, type: string, place: Place, hasChildren: boolean}} TreeNode */

/** @param {FrontData} front @param {DefinitionData} definition */
function unpackTree({ strings }, { nodes, place }) {
  /** @type {TreeNode[]} */
  const tree = [];
  for (let at = 0; at < nodes.length; at += 5) {
    const [depth, kind, detail, type] = [
      nodes[at],
      strings[nodes[at + 1]],
      strings[nodes[at + 2]],
      strings[nodes[at + 3]],
    ];
    const shown = detail === "to another arithmetic type" ? `from ${strings[nodes[at + 8]]} to` : detail;
    tree.push({
      depth,
      kind,
      detail: shown,
      type,
      place: (place += nodes[at + 4]),
      hasChildren: nodes[at + 5] > depth,
    });
  }
  return tree;
}

/** The last line of a definition that has a node. */
const endOf = remembered((/** @type {DefinitionData} */ definition) => {
  let end = definition.place;
  // A node far from the one before it is in another file, like a default argument.
  for (let at = 4, place = end; at < definition.nodes.length; at += 5) {
    place += definition.nodes[at];
    if (place > end && place - end < 500) end = place;
  }
  return end;
});

/**
 * @typedef {{offset: number, size: number, type: string, symbol: ObjectSymbol, addend: number}} Relocation
 * @typedef {object} Instruction
 * @property {Section} section
 * @property {number} offset
 * @property {number} length
 * @property {string} text
 * @property {Place} place
 * @property {ObjectSymbol | undefined} owner
 * @property {Relocation[]} relocations
 * @property {ObjectSymbol[]} targets What it refers to: one for each relocation, or else the function that it calls.
 * @typedef {object} Section
 * @property {SectionData} data
 * @property {PlacedSection | undefined} placed
 * @property {Relocation[]} relocations
 * @property {ObjectSymbol[]} symbols By offset.
 * @property {Instruction[]} code
 */

/** A call or a jump: its mnemonic, and its target in hexadecimal. */
const DIRECT_BRANCH = /^(call\w?|jmp\w?|bl?)\t(?:0x)?([0-9a-f]+)$/;

/** @param {Section | undefined} section @param {number} offset */
function symbolAt(section, offset) {
  const symbol = lastPassing(section?.symbols ?? [], (item) => item.offset <= offset);
  return symbol && offset < symbol.offset + Math.max(symbol.size, 1) ? symbol : undefined;
}

/**
 * An object names what is private to it by a section and an offset, or within one section by a distance alone.
 * @param {Map<number, Section>} sections
 * @param {Instruction} instruction
 */
function targetsOf(sections, { section, offset, length, text, relocations }) {
  const start = relocations.length ? NaN : parseInt(DIRECT_BRANCH.exec(text)?.[2] ?? "", 16);
  const callee = symbolAt(section, start);
  if (callee?.offset === start) return [callee];
  return relocations.map(({ offset: field, type, symbol, addend }) => {
    // x86 counts from the instruction's end, and the addend makes up for that.
    const bias = /^R_X86_64_(PC|PLT)32$/.test(type) ? offset + length - field : 0;
    return (!symbol.letter && symbolAt(sections.get(symbol.section), symbol.offset + addend + bias)) || symbol;
  });
}

/** @param {ObjectData} object @param {Section} section */
function unpackCode(object, section) {
  const code = section.data.code ?? [];
  for (let at = 0, offset = 0, place = 0, next = 0; at < code.length; offset += code[at], at += 3) {
    const first = next;
    while (section.relocations[next]?.offset < offset + code[at]) ++next;
    place += code[at + 2];
    const owner = lastPassing(section.symbols, (symbol) => symbol.offset <= offset);
    const isPadding = owner !== undefined && owner.size > 0 && offset >= owner.offset + owner.size;
    section.code.push({
      section,
      offset,
      length: code[at],
      text: object.strings[code[at + 1]],
      place: isPadding ? 0 : place,
      owner,
      relocations: section.relocations.slice(first, next),
      targets: [],
    });
  }
}

const sectionsOf = remembered((/** @type {UnitData} */ unit) => {
  const object = load(unit.object);
  if (!object) return [];
  const placed = new Map((load(unit.placement) ?? []).map((section) => [section.index, section]));
  /** @type {Map<number, Section>} */
  const sections = new Map(
    object.sections.map((data) => [
      data.index,
      { data, placed: placed.get(data.index), relocations: [], symbols: [], code: [] },
    ]),
  );
  for (const symbol of object.symbols) if (symbol.letter) sections.get(symbol.section)?.symbols.push(symbol);
  for (const section of sections.values()) {
    const numbers = section.data.relocations;
    for (let at = 0; at < numbers.length; at += 5) {
      const [offset, size, type, symbol, addend] = numbers.slice(at, at + 5);
      section.relocations.push({ offset, size, type: object.strings[type], symbol: object.symbols[symbol], addend });
    }
    section.relocations.sort((a, b) => a.offset - b.offset);
    section.symbols.sort((a, b) => a.offset - b.offset);
    unpackCode(object, section);
  }
  for (const { code } of sections.values()) {
    for (const instruction of code) instruction.targets = targetsOf(sections, instruction);
  }
  return [...sections.values()];
});

const codeOf = remembered((/** @type {UnitData} */ unit) => sectionsOf(unit).flatMap((section) => section.code));

/** @param {Instruction} instruction @param {string} name */
function refersTo({ targets }, name) {
  return targets.some((target) => target.name === name);
}

const symbolsByName = remembered(
  (/** @type {UnitData} */ unit) =>
    new Map(
      load(unit.object)
        ?.symbols.filter(({ letter }) => letter)
        .map((symbol) => [symbol.name, symbol]),
    ),
);

/** @param {UnitData} unit @param {string} name */
function objectSymbol(unit, name) {
  return symbolsByName(unit).get(name);
}

/** @param {LinkedFile | undefined} file */
function unitOf(file) {
  return file && file.object >= 0 ? report.units.find((unit) => unit.objectNumber === file.object) : undefined;
}

/** What a unit's symbol became in the link. @param {UnitData} unit @param {string} name */
function linkedSymbol(unit, name) {
  const link = name ? load(report.link) : null;
  const named = link?.symbols.filter((symbol) => symbol.name === name) ?? [];
  return (
    named.find((symbol) => symbol.local && unitOf(link?.files[symbol.file]) === unit) ??
    named.find((symbol) => !symbol.local)
  );
}

/** @param {Instruction} instruction */
function addressOf({ section, offset }) {
  return section.placed?.address === undefined ? undefined : section.placed.address + offset;
}
