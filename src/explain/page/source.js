// The source pane, and the trail at the foot of the page that follows the selection to its address.
"use strict";

const LONGEST_LINE = 2000;

/** @param {SourceLine} line @returns {Child[]} */
function coloredLine({ text, tokens }) {
  /** @type {Child[]} */
  const pieces = [];
  let end = 0;
  for (const token of tokens) {
    if (token.end > LONGEST_LINE) break;
    pieces.push(text.slice(end, token.start), h(`span.${token.kind}`, text.slice(token.start, (end = token.end))));
  }
  return [...pieces, clip(text.slice(end).replace(/\r$/, ""), LONGEST_LINE)];
}

/** The places inside the branches of conditionals that were never taken. */
const skippedPlaces = remembered((/** @type {UnitData} */ unit) => {
  const branches = (load(unit.preprocessing)?.branches ?? []).filter(([place]) => isUsers(unit, place));
  const taken = new Set(branches.filter(isTaken).map(([place]) => place));
  /** @type {Set<Place>} */
  const skipped = new Set();
  for (const [place, end] of branches) {
    if (!taken.has(place)) for (let inside = place + 1; inside < end; ++inside) skipped.add(inside);
  }
  return skipped;
});

const placesWithCode = remembered((/** @type {UnitData} */ unit) => new Set(codeOf(unit).map(({ place }) => place)));

/** A file's lines, each followed by the messages about it. */
const sourceRows = remembered((/** @type {SourceData} */ source) => {
  const text = load(source.text);
  /** @type {Map<number, MessageData[]>} */
  const messages = new Map();
  for (const message of report.messages) {
    const lines = new Set(
      message.lines.filter(([number]) => report.sources[number] === source).map(([, line]) => line),
    );
    for (const line of lines) messages.set(line, [...(messages.get(line) ?? []), message]);
  }
  return (text ? linesOf(text) : []).flatMap((line) =>
    [null, ...(messages.get(line.number) ?? [])].map((message) => ({ line, message })),
  );
});

/** @param {MessageData} message */
function headline({ text }) {
  return /(?:fatal error|error|warning): .*/.exec(text)?.[0] ?? text.split("\n")[0];
}

function drawSource() {
  const source = shownSource;
  if (!source) return [notice("This input has no source text to show.")];
  const { unit } = chosen;
  const names = new Set(report.units.map((each) => each.name));
  const files = report.sources.map(({ path, text }, value) => ({
    value,
    text: path,
    group: names.has(path) ? "Sources" : "Headers",
    isShown: text !== null,
  }));
  const readers = report.units
    .map((each, value) => ({ value, text: each.name }))
    .filter(({ value }) => placeIn(report.units[value], source, 1));
  const base = placeIn(unit, source, 1) - 1;
  const line = locate(unit, chosen.place)?.source === source ? chosen.place - base : 0;
  return [
    h(
      ".toolbar",
      dropdown(
        "file",
        "File",
        files.filter(({ isShown }) => isShown),
        report.sources.indexOf(source),
        (value) => chooseLine(report.sources[value], 0),
      ),
      readers.length > 1 &&
        dropdown("reader", "as read by", readers, report.units.indexOf(unit), (value) =>
          choose(report.units[value], placeIn(report.units[value], source, line), {}),
        ),
      readers.length < 2 && unit.object !== null && h("span.legend", h("span.stripe"), "became machine code"),
    ),
    list({
      id: "lines",
      label: `Lines of ${source.path}`,
      subject: source,
      rows: sourceRows(source),
      draw: (row) =>
        row.message
          ? [h("span.gutter"), h("span.message", headline(row.message))]
          : [h("span.gutter", String(row.line.number)), h("span", ...coloredLine(row.line))],
      mark: (row) =>
        row.message
          ? ""
          : row.line.number === line
            ? "chosen"
            : chosen.uses.has(base + row.line.number)
              ? "related"
              : "",
      classes: (row) => {
        if (row.message) return row.message.error ? "error" : "warning";
        return skippedPlaces(unit).has(base + row.line.number)
          ? "skipped"
          : placesWithCode(unit).has(base + row.line.number)
            ? "has-code"
            : "";
      },
      pick: (row) => chooseLine(source, row.line.number),
    }),
  ];
}

/** Where the selection is in the object and in the program. */
function whereabouts() {
  const { unit, linked } = chosen;
  const instruction = leadingInstruction();
  if (instruction) {
    const address = addressOf(instruction);
    return {
      offset: `${clip(instruction.section.data.name, 24)}+${hex(instruction.offset)}`,
      address: address === undefined ? "" : hex(address),
    };
  }
  const symbol =
    chosen.isBySymbol || chosen.place === objectSymbol(unit, chosen.symbol)?.place
      ? objectSymbol(unit, chosen.symbol)
      : undefined;
  const section = sectionsOf(unit).find(({ data }) => data.index === symbol?.section);
  const offset =
    symbol && section ? `${clip(section.data.name, 24)}+${hex(symbol.offset)}` : symbol ? "undefined here" : "";
  if (!linked || (!symbol && !chosen.isBySymbol)) return { offset, address: "" };
  return { offset, address: linked.address === undefined ? FATES[linked.state] : `0x${linked.address}` };
}

function drawTrail() {
  const { unit, place } = chosen;
  if (!place && !chosen.symbol)
    return [h("span.hint", "Select a line, a symbol or an instruction to follow it through every stage.")];
  const uses = load(unit.preprocessing)?.macros.filter(isOnChosenLine).length ?? 0;
  const named = chosen.linked ?? objectSymbol(unit, chosen.symbol);
  const count = place ? codeOf(unit).filter((instruction) => instruction.place === place).length : 0;
  const { offset, address } = whereabouts();
  /** @type {[id: string, label: string, value: string, stage: StageName, tab: number][]} */
  const stops = [
    ["line", "Line", placeName(unit, place), "text", 0],
    ["macros", "Macros", uses ? counted(uses, "use") : "", "preprocessing", 2],
    [
      "symbol",
      chosen.isBySymbol ? "Symbol" : "In",
      named ? briefName(named) : (load(unit.front)?.definitions[chosen.definition]?.name ?? ""),
      "front",
      0,
    ],
    [
      "code",
      "Code",
      chosen.instruction
        ? assemblyText(chosen.instruction)
        : chosen.isBySymbol
          ? ""
          : count
            ? counted(count, "instruction")
            : unit.object === null
              ? ""
              : "none",
      "back",
      0,
    ],
    ["offset", "In the object", offset, "back", 1],
    ["address", "In the program", address, "link", 3],
  ];
  return stops
    .filter(([, , value]) => value)
    .map(([id, label, value, stage, tab]) =>
      button(`trail-${id}`, ".stop", () => showStage(stage, tab), h("small", label), cell(".code", value)),
    );
}
