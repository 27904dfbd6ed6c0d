// Stage 1: the nine translation phases, and what each changed in the file that is shown.
"use strict";

/**
 * @typedef {{line: number, draw: () => Child[]}} Change
 * @typedef {{summary: string, changes: Change[], more?: [StageName, string]}} PhaseResult
 * @typedef {{unit: UnitData, source: SourceData, text: TextData, lines: SourceLine[], lineOf: (place: Place) => number}} PhaseInput
 */

/** @param {number} line @param {string} before @param {string} after @returns {Change} */
function change(line, before, after) {
  return {
    line,
    draw: () => [
      h("span", clip(before.trim(), 300)),
      h("span.becomes", "→"),
      h("span.result", clip(after.trim(), 600)),
    ],
  };
}

/** @param {number} line @param {string} text @returns {Change} */
function remark(line, text) {
  return { line, draw: () => [h("span.prose", text)] };
}

/** @param {PhaseInput} input @returns {PhaseResult} */
function convertCharacters({ text, lines }) {
  const facts = [
    text.charset !== "UTF-8" && `Converted from ${text.charset}`,
    text.mark && "Byte-order mark dropped",
    text.lineEnds !== "LF" && `${text.lineEnds} ends the lines`,
    text.charset === "UTF-8" && text.converted.length > 0 && `${counted(text.converted.length, "line")} rewritten`,
  ].filter((fact) => typeof fact === "string");
  const changes = text.converted.map(([line, before]) => change(line, before, lines[line - 1]?.text ?? ""));
  const start = remark(0, `The file starts with the bytes ${spacedBytes(text.firstBytes) || "(none)"}.`);
  return {
    summary: facts[0] ?? "Already UTF-8",
    changes: [...facts.map((fact) => remark(0, `${fact}.`)), start, ...changes],
  };
}

/** @param {PhaseInput} input @returns {PhaseResult} */
function spliceLines({ text, lines }) {
  const spliced = new Set(text.splices);
  const changes = text.splices.map((line) => {
    const next = lines[line]?.text ?? "";
    const [before, after] = [
      lines[line - 1].text.replace(/\\\s*$/, ""),
      spliced.has(line + 1) ? next.replace(/\\\s*$/, "…") : next,
    ];
    return { line, draw: () => [h("span", before), h("span.removed", "\\↵"), h("span.result", after)] };
  });
  return {
    summary: changes.length ? `${counted(changes.length, "line")} joined to the next` : "No line to join",
    changes,
  };
}

/** @param {PhaseInput} input @returns {PhaseResult} */
function splitTokens({ lines }) {
  const tokens = lines.flatMap((line) => line.tokens).filter((token) => token.isFirstPart);
  const comments = tokens.filter((token) => token.kind === "comment").length;
  const draw = (/** @type {SourceLine} */ line) =>
    line.tokens.slice(0, 400).map(({ start, end, kind }) =>
      withAttributes(h(`span.token.${kind}`, clip(line.text.slice(start, end).trim(), 120)), {
        title: kind === "comment" ? "a comment becomes one space" : kind,
      }),
    );
  return {
    summary: `${counted(tokens.length - comments, "token")}, ${counted(comments, "comment")}`,
    changes: lines.filter((line) => line.tokens.length).map((line) => ({ line: line.number, draw: () => draw(line) })),
  };
}

/** @param {PhaseInput} input @returns {PhaseResult} */
function preprocess({ unit, lineOf }) {
  const data = load(unit.preprocessing);
  const includes = (data?.includes ?? []).filter((item) => lineOf(item.from));
  const macros = (data?.macros ?? []).filter((use) => lineOf(use.place));
  const skipped = (data?.branches ?? []).filter((branch) => lineOf(branch[0]) && !isTaken(branch));
  const changes = [
    ...includes.map((item) =>
      change(
        lineOf(item.from),
        `#include ${baseName(item.path)}`,
        item.outcome === "read" ? counted(item.tokens, "token") : "nothing: it has been read",
      ),
    ),
    ...skipped.map(([place, end, , text]) =>
      change(lineOf(place), text, `${counted(Math.max(end - place - 1, 0), "line")} skipped`),
    ),
    ...macros.map((use) => ({ line: lineOf(use.place), draw: () => change(0, use.call, expansionOf(use)).draw() })),
  ];
  return {
    summary: `${counted(includes.length, "include")}, ${counted(macros.length, "macro use")}`,
    changes: changes.sort((a, b) => a.line - b.line),
    more: ["preprocessing", "Headers, branches and macro steps"],
  };
}

/** @param {PhaseInput} input */
function literalsIn({ unit, lineOf }) {
  return (load(unit.preprocessing)?.literals ?? [])
    .filter((item) => lineOf(item.place))
    .sort((a, b) => a.place - b.place);
}

/** @param {PhaseInput} input @returns {PhaseResult} */
function encodeLiterals(input) {
  const changes = literalsIn(input).map(({ place, pieces, bytes, size }) =>
    change(
      input.lineOf(place),
      pieces.join(" "),
      `${spacedBytes(bytes) || "no bytes"}${bytes.length < 2 * size ? " …" : ""}`,
    ),
  );
  return { summary: changes.length ? `${counted(changes.length, "literal")} encoded` : "No literal", changes };
}

/** @param {PhaseInput} input @returns {PhaseResult} */
function joinStrings(input) {
  const changes = literalsIn(input)
    .filter(({ pieces }) => pieces.length > 1)
    .map(({ place, pieces, size, unitSize }) =>
      change(
        input.lineOf(place),
        pieces.join(" "),
        `one string of ${counted(size + unitSize, "byte")}, with its terminator`,
      ),
    );
  return {
    summary: changes.length ? `${counted(changes.length, "string")} made of pieces` : "No strings to join",
    changes,
  };
}

/** @param {PhaseInput} input @returns {PhaseResult} */
function translate({ unit, lineOf }) {
  const definitions = (load(unit.front)?.definitions ?? [])
    .filter(({ place }) => lineOf(place))
    .sort((a, b) => a.place - b.place);
  return {
    summary: unit.failedStage ? "Stopped by an error" : counted(definitions.length, "definition"),
    more: ["front", "The typed tree"],
    changes: definitions.map(({ place, kind, name, nodes }) =>
      change(lineOf(place), `${kind} ${name}`, `a tree of ${counted(nodes.length / 5, "node")}`),
    ),
  };
}

/** @param {PhaseInput} input @returns {PhaseResult} */
function instantiate({ unit, lineOf }) {
  const made = (load(unit.front)?.templates ?? [])
    .filter((item) => lineOf(item.usedAt) && item.kind !== "deduction")
    .sort((a, b) => a.usedAt - b.usedAt);
  return {
    summary: made.length ? counted(made.length, "instance") : "No template",
    changes: made.map((item) => change(lineOf(item.usedAt), item.name, milliseconds(item.time))),
  };
}

/** @param {PhaseInput} input @returns {PhaseResult} */
function linkFiles({ unit, lineOf }) {
  const link = load(report.link);
  const symbols = (load(unit.object)?.symbols ?? [])
    .filter(({ place, letter }) => letter && lineOf(place))
    .sort((a, b) => a.place - b.place);
  const fate = (/** @type {ObjectSymbol} */ symbol) => {
    const linked = linkedSymbol(unit, symbol.name);
    return linked?.address === undefined ? "no address" : `0x${linked.address}`;
  };
  return {
    summary: !link ? "Not run" : link.image ? `${counted(link.files.length, "file")} linked` : "Stopped by an error",
    changes: link?.image
      ? symbols.map((symbol) => ({
          line: lineOf(symbol.place),
          draw: () => change(0, shownName(symbol), fate(symbol)).draw(),
        }))
      : [],
    more: ["link", "Symbols and the image"],
  };
}

/** @type {[title: string, meaning: string, run: (input: PhaseInput) => PhaseResult][]} */
const PHASES = [
  ["Characters", "The file's bytes are read as characters, and brought into UTF-8.", convertCharacters],
  ["Splices", "A backslash at the end of a line joins it to the next one.", spliceLines],
  ["Tokens", "The text is cut into tokens, and each comment becomes one space.", splitTokens],
  ["Preprocessing", "Directives are obeyed, headers are brought in and macros are replaced.", preprocess],
  ["Literals", "Characters and escapes in literals become bytes of the execution character set.", encodeLiterals],
  ["Joined strings", "String literals that stand side by side become one.", joinStrings],
  ["Translation", "The tokens are parsed, checked and turned into machine code.", translate],
  [
    "Templates",
    "In C++, each template that is used is filled in with its arguments. C has no such phase.",
    instantiate,
  ],
  ["Linking", "The compiled files and the libraries are joined into one program.", linkFiles],
];

const phasesOf = remembered((/** @type {UnitData} */ unit) =>
  remembered((/** @type {SourceData} */ source) => {
    const text = load(source.text);
    if (!text) return [];
    const base = placeIn(unit, source, 1) - 1;
    const lineOf = (/** @type {Place} */ place) =>
      place > base && place <= base + source.lineCount ? place - base : 0;
    return PHASES.map(([, , run]) => run({ unit, source, text, lines: linesOf(text), lineOf }));
  }),
);

let shownPhase = 2;

/** @returns {Child[]} */
function drawPhases() {
  const source = shownSource;
  if (!source) return [notice("This input is not C or C++ text.")];
  const results = phasesOf(chosen.unit)(source);
  const line =
    locate(chosen.unit, chosen.place)?.source === source ? chosen.place - placeIn(chosen.unit, source, 1) + 1 : -1;
  const show = (/** @type {number} */ index) => {
    shownPhase = index;
    drawPage();
  };
  const cards = results.map(({ summary, changes }, index) =>
    withAttributes(
      button(
        `phase-${index + 1}`,
        ".phase",
        () => show(index),
        h("b", String(index + 1)),
        h("span", PHASES[index][0]),
        cell(".dim", summary),
        changes.some((item) => item.line === line) &&
          withAttributes(h("i.dot"), { title: "This phase works on the selected line" }),
      ),
      { "aria-pressed": index === shownPhase },
    ),
  );
  const { changes, more } = results[shownPhase];
  return [
    h(".phases", ...cards),
    h("p.caption", PHASES[shownPhase][1], more && button("more", ".link", () => showStage(more[0], 0), `${more[1]} ›`)),
    list({
      id: "changes",
      label: "What the phase changed",
      subject: changes,
      rows: changes,
      empty: "This phase changed nothing here.",
      draw: (item) => [h("span.gutter", item.line ? String(item.line) : ""), ...item.draw()],
      mark: (item) => (item.line === line ? "chosen" : ""),
      pick: (item) => item.line && chooseLine(source, item.line),
    }),
  ];
}
