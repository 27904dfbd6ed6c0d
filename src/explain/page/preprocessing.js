// Stage 2: the tree of headers, the branches of conditionals, and macros step by step.
"use strict";

/** @param {BranchData} branch */
function isTaken([, , , , outcome]) {
  return outcome === "true" || outcome === "else";
}

/** @param {PreprocessingData} data @returns {Child[]} */
function drawIncludes({ includes }) {
  const { unit } = chosen;
  const isOpen = (/** @type {IncludeData} */ item) => foldings.get(item) ?? !item.system;
  const parents = new Set(includes.filter((item, index) => includes[index + 1]?.depth > item.depth));
  const whole = includes[0];
  const file = locate(unit, chosen.place)?.source.path;
  const remarkOn = (/** @type {IncludeData} */ item) => {
    if (item.outcome === "read")
      return parents.has(item) ? `${item.ownTokens.toLocaleString("en")} tokens are its own` : "";
    return item.outcome === "once" ? "skipped: #pragma once" : `skipped: guard ${item.guard}`;
  };
  return [
    h(
      "p.caption",
      "Each header's figures include those of the headers below it. Time counts preprocessing, parsing and checking.",
    ),
    list({
      id: "includes",
      label: "Headers",
      subject: includes,
      rows: unfolded(includes, isOpen),
      columns: [
        ["File", "minmax(0, 5fr)"],
        ["", "minmax(0, 3fr)"],
        [" Tokens", "100px"],
        [" Time", "100px"],
      ],
      draw: (item) => [
        withAttributes(
          h(
            "span.code",
            twig(item.depth, parents.has(item) ? isOpen(item) : null),
            item.system ? baseName(item.path) : item.path,
            item.system && h("span.dim", `  ${item.path.slice(0, -baseName(item.path).length)}`),
          ),
          { title: item.path },
        ),
        cell(item.outcome === "read" ? ".dim" : ".skip", remarkOn(item)),
        ...(item.outcome === "read"
          ? [
              meter(item.tokens.toLocaleString("en"), item.tokens / whole.tokens),
              meter(milliseconds(item.time), item.time / whole.time),
            ]
          : []),
      ],
      mark: (item) => markPlace(item.from) || (item.path === file && item.outcome === "read" ? "related" : ""),
      pick: (item) => isUsers(unit, item.from) && choosePlace(item.from),
      fold: (item, open) => setFolding(item, isOpen(item), open),
    }),
  ];
}

/** @param {PreprocessingData} data @param {BranchData} branch */
function reasonFor(data, [, , , , outcome, definitions]) {
  if (outcome === "late") return "an earlier branch was taken";
  if (outcome === "else") return "no earlier branch was taken";
  const facts = definitions.map((number) => {
    const [name, kind, text, place] = data.definitions[number];
    if (kind !== "defined") return `${name} is ${kind === "built-in" ? "built in" : "not defined"}`;
    const value = text.slice(name.length);
    const meaning = value.startsWith(" ")
      ? `is${value}`
      : value
        ? `${value} is defined`.replace(/\).* is defined$/, ") is defined")
        : "is defined";
    return `${name}${value.startsWith("(") ? "" : " "}${meaning} (${placeName(chosen.unit, place)})`;
  });
  return facts.join("; ") || `the condition is ${outcome}`;
}

/** @typedef {{depth: number, branch?: BranchData, path: string, count: number}} BranchRow */

/** The user's conditionals, and then those of each system header below a row of its own. */
const branchRows = remembered((/** @type {UnitData} */ unit) => {
  /** @type {BranchRow[]} */
  const rows = [];
  /** @type {Map<string, BranchRow[]>} */
  const headers = new Map();
  for (const branch of load(unit.preprocessing)?.branches ?? []) {
    const path = isUsers(unit, branch[0]) ? "" : (locate(unit, branch[0])?.source.path ?? "");
    if (path && !headers.has(path)) headers.set(path, []);
    (headers.get(path) ?? rows).push({ depth: path ? 2 : 0, branch, path, count: 0 });
  }
  const folded = [...headers].flatMap(([path, inner]) => [{ depth: 1, path, count: inner.length }, ...inner]);
  return folded.length
    ? [...rows, { depth: 0, path: "System headers", count: folded.length - headers.size }, ...folded]
    : rows;
});

/** @param {PreprocessingData} data @returns {Child[]} */
function drawBranches(data) {
  const { unit } = chosen;
  const isOpen = (/** @type {BranchRow} */ row) => foldings.get(row) ?? false;
  const branch = data.branches.find(([place]) => place === chosen.place);
  return [
    h(
      "p.caption",
      branch
        ? `${branch[3]} was ${isTaken(branch) ? "taken" : "skipped"}: ${reasonFor(data, branch)}.`
        : "Lines in a branch that was skipped are pale in the source.",
    ),
    list({
      id: "branches",
      label: "Conditionals",
      subject: data,
      rows: unfolded(branchRows(unit), isOpen),
      empty: "This unit has no conditionals.",
      columns: [
        ["Where", "minmax(0, 2fr)"],
        ["Directive", "minmax(0, 3fr)"],
        ["", "64px"],
        ["Why", "minmax(0, 4fr)"],
      ],
      draw: (row) =>
        row.branch
          ? [
              h("span.dim", row.depth > 0 && twig(row.depth, null), placeName(unit, row.branch[0])),
              cell(".code", row.branch[3]),
              h("span", isTaken(row.branch) ? chip("taken", "good") : chip("skipped", "plain")),
              cell("", reasonFor(data, row.branch)),
            ]
          : [
              h(
                "span.wide",
                twig(row.depth, isOpen(row)),
                row.path,
                h("span.dim", `  ${counted(row.count, "branch", "branches")}`),
              ),
            ],
      mark: ({ branch: item }) =>
        !item ? "" : markPlace(item[0]) || (item[0] < chosen.place && chosen.place <= item[1] ? "related" : ""),
      pick: (row) => row.branch && choosePlace(row.branch[0]),
      fold: (row, open) => setFolding(row, isOpen(row), open),
    }),
  ];
}

/** @param {string} text @param {MacroUse["steps"][0]} step */
function afterStep(text, [, start, length, replacement]) {
  return text.slice(0, start) + replacement + text.slice(start + length);
}

/** @param {MacroUse} use */
function expansionOf(use) {
  return use.steps.reduce(afterStep, use.call) || "(nothing)";
}

/** A text with one part marked, and not too much around it. @param {string} text @param {number} start @param {number} length @param {string} shape */
function excerpt(text, start, length, shape) {
  const before = start > 240 ? `…${text.slice(start - 240, start)}` : text.slice(0, start);
  return [
    before,
    h(shape, clip(text.slice(start, start + length), 1200) || "∅"),
    clip(text.slice(start + length), 240),
  ];
}

/** @param {PreprocessingData} data @param {MacroUse} use */
function drawMacroSteps(data, use) {
  let text = use.call;
  const steps = use.steps.map((step) => {
    const [definition, start, length, replacement] = step;
    const [name, kind, body, place] = data.definitions[definition];
    const before = text;
    text = afterStep(text, step);
    return h(
      "li",
      h(
        ".rule",
        kind === "defined" ? h("code", `#define ${clip(body, 600)}`) : `${name} is built in`,
        h("span.dim", placeName(chosen.unit, place)),
      ),
      h("code.state", ...excerpt(before, start, length, "del")),
      h("code.state", ...excerpt(text, start, replacement.length, "ins")),
    );
  });
  return scroller(
    "macro-steps",
    use,
    h("ol.steps", ...steps),
    use.cutShort && notice("The rest of this expansion is too long to show."),
  );
}

/** @type {MacroUse | undefined} */
let shownUse;

/** @param {PreprocessingData} data @returns {Child[]} */
function drawMacros(data) {
  const here = data.macros.filter(isOnChosenLine);
  const kept = shownUse && data.macros.includes(shownUse) ? shownUse : data.macros[0];
  const use = (shownUse = here.length && !here.includes(kept) ? here[0] : kept);
  if (!use)
    return [
      notice(
        "No macro is used in this unit's own files. For one in a system header, run quern explain --macro FILE:LINE.",
      ),
    ];
  const uses = list({
    id: "macros",
    label: "Uses of macros",
    subject: data,
    rows: data.macros,
    columns: [
      ["Where", "120px"],
      ["Use", "minmax(0, 2fr)"],
      ["Becomes", "minmax(0, 3fr)"],
      [" Steps", "48px"],
    ],
    draw: (item) => [
      cell(".dim", placeName(chosen.unit, item.place)),
      cell(".code", clip(item.call, 200)),
      cell(".code.result", clip(expansionOf(item), 200)),
      h("span.number", String(item.steps.length)),
    ],
    mark: (item) => (!isOnChosenLine(item) ? "" : item === use ? "chosen" : "related"),
    pick: (item) => choosePlace((shownUse = item).place),
  });
  uses.style.flex = `0 1 ${Math.min(data.macros.length, 7) * ROW_HEIGHT + 30}px`;
  return [
    uses,
    h(
      "p.caption",
      `${placeName(chosen.unit, use.place)} in ${counted(use.steps.length, "step")}. Arguments are replaced before the macro that takes them.`,
    ),
    drawMacroSteps(data, use),
  ];
}
