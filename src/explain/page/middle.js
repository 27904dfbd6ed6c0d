// Stage 4: a function's IR after lowering, and each pass's change to it.
"use strict";

/**
 * What each step does, and why a line goes in it.
 * @type {Record<string, [does: string, removes: string]>}
 */
const PASSES = {
  lowering: [
    "The tree is translated as it stands: each variable gets a slot in memory, and each use is a load or a store.",
    "",
  ],
  inline: ["Replaces a call with a copy of the function that it calls.", "the call is replaced by the body"],
  "share-dispatch": [
    "Sends all computed gotos through one block, which keeps the graph small.",
    "it goes through the shared block",
  ],
  "clean-up": ["Joins blocks that always run in a row, and drops those that nothing leads to.", "no longer needed"],
  promote: [
    "Takes variables out of memory, so that their values can stay in registers.",
    "the variable is no longer in memory",
  ],
  simplify: [
    "Works out what is already known, and reuses values that were computed before.",
    "its value is already known",
  ],
  "dead-code": ["Removes instructions whose results nothing uses.", "nothing uses its result"],
  "dead-stores": ["Removes stores that nothing can read.", "nothing reads what it stores"],
  propagate: ["Follows constants around loops and through branches.", "its value is a constant"],
  "thread-jumps": [
    "Sends a path straight on when a later test's outcome is known along it.",
    "the test's outcome is known",
  ],
  "merge-tests": ["Makes one test out of several that lead to the same place.", "merged with another test"],
  "convert-ifs": ["Replaces a short branch with an instruction that picks one of two values.", "replaced by a select"],
  "tail-recursion": ["Turns a function's last call of itself into a loop.", "the call became a jump"],
  tabulate: ["Replaces a switch that only picks constants with a look-up in a table.", "replaced by a table"],
  rotate: ["Moves a loop's test to its end, which saves a jump in each round.", "the test has moved"],
  hoist: ["Moves work that is the same in every round out of the loop.", "done outside the loop"],
  unroll: ["Writes the rounds of a short loop out one after the other.", "the loop is written out"],
  widen: [
    "Counts a loop in 64 bits, so that its index need not be extended in each round.",
    "the counter is wider now",
  ],
  vectorize: ["Does several rounds of a loop at once in vector registers.", "replaced by vector code"],
  "reduce-strength": ["Replaces a multiplication in a loop with an addition in each round.", "replaced by an addition"],
  "combine-bytes": ["Joins neighbouring small loads or stores into one.", "joined with its neighbours"],
  expand: [
    "Replaces slow operations, like division by a constant, with quicker ones.",
    "replaced by quicker instructions",
  ],
  "lighten-calls": [
    "Replaces a call of the C library with a simpler one, like printf with puts.",
    "a simpler function will do",
  ],
  "sink-stores": ["Stores once after a loop what each round would overwrite.", "stored after the loop"],
  "merge-blocks": ["Keeps one of several blocks that do the same.", "another block does the same"],
  "tail-calls": ["Marks calls that can be jumps, because nothing is left to do after them.", ""],
  sink: ["Moves work down to the only path that needs it.", "done where it is needed"],
  "share-slots": ["Lets variables that are never alive together use the same memory.", "the slot is shared"],
  "lay-out": ["Orders the blocks so that the likely path runs straight through.", ""],
};

/** @typedef {{text: string, place: Place}} IrLine */

const versionsOf = remembered((/** @type {FunctionData} */ body) => {
  const texts = body.lines.split("\n");
  let [next, place] = [0, 0];
  /** @type {IrLine[]} */
  let before = [];
  return body.steps.map(({ edits }) => {
    /** @type {IrLine[]} */
    const lines = [];
    let added = 0;
    for (let at = 0; at < edits.length; at += 2) {
      for (let offset = 0; offset < edits[at + 1]; ++offset) {
        lines.push(
          edits[at] < 0 ? { text: texts[next], place: (place += body.places[next++]) } : before[edits[at] + offset],
        );
      }
      if (edits[at] < 0) added += edits[at + 1];
    }
    const removed = before.length - (lines.length - added);
    before = lines;
    return { lines, added, removed };
  });
});

/** The longest rising sequence among the numbers: the lines that have not moved. @param {number[]} numbers */
function longestRise(numbers) {
  /** @typedef {{value: number, length: number, previous: Rise | undefined}} Rise */
  /** @type {Rise[]} */
  const ends = [];
  for (const value of numbers) {
    const previous = lastPassing(ends, (end) => end.value < value);
    ends[previous?.length ?? 0] = { value, length: (previous?.length ?? 0) + 1, previous };
  }
  /** @type {Set<number>} */
  const members = new Set();
  for (let rise = ends.at(-1); rise; rise = rise.previous) members.add(rise.value);
  return members;
}

/** @typedef {{line: IrLine, change: "" | "added" | "removed" | "moved", why: string}} DiffRow */

/** @param {IrLine[]} before @param {IrLine[]} after @param {StepData} step */
function difference(before, after, { pass, notes }) {
  const oldIndex = new Map(before.map((line, index) => [line, index]));
  const kept = new Set(after);
  const still = longestRise(after.map((line) => oldIndex.get(line) ?? -1).filter((index) => index >= 0));
  const unreachable = new Set(notes.filter(([reason]) => reason === "unreachable").map(([, block]) => block));
  const unused = new Set(notes.filter(([reason]) => reason === "unused").map(([, name]) => name));
  const resultOf = (/** @type {IrLine} */ line) =>
    /^ {2}([%$]\d+) =/.exec(line.text)?.[1] ?? /^ {2}(\w+)/.exec(line.text)?.[1];
  /** @type {DiffRow[]} */
  const rows = [];
  /** @type {DiffRow[]} */
  let arrivals = [];
  let [next, block] = [0, ""];
  const catchUp = (/** @type {number} */ end) => {
    // A line whose result or operation comes again has only been rewritten.
    const rewritten = new Set(arrivals.map(({ line }) => resultOf(line)));
    for (; next < end; ++next) {
      const line = before[next];
      block = /^(b\d+):/.exec(line.text)?.[1] ?? block;
      if (kept.has(line)) continue;
      const why = unreachable.has(block)
        ? "unreachable"
        : unused.has(line.text.split("; ")[1])
          ? "unused variable"
          : !line.text.startsWith(" ") || rewritten.has(resultOf(line))
            ? ""
            : (PASSES[pass]?.[1] ?? "");
      rows.push({ line, change: "removed", why });
    }
    for (const row of arrivals) rows.push(row);
    arrivals = [];
  };
  for (const line of after) {
    const index = oldIndex.get(line) ?? -1;
    if (!still.has(index)) {
      arrivals.push({
        line,
        change: index >= 0 ? "moved" : before.length ? "added" : "",
        why: index >= 0 ? "moved here" : "",
      });
      continue;
    }
    catchUp(index + 1);
    rows.push({ line, change: "", why: "" });
  }
  catchUp(before.length);
  return rows;
}

/** @param {string} text @returns {Child[]} */
function coloredIr(text) {
  const shapes = { "%": "span.value", $: "span.value", "@": "span.string", b: "span.keyword", ";": "span.comment" };
  return clip(text, 400)
    .split(/([%$]\d+|@[\w.$]+|\bb\d+\b|; .*)/)
    .map((piece, index) => (index % 2 ? h(shapes[/** @type {keyof typeof shapes} */ (piece[0])], piece) : piece));
}

/** @param {StepData} step */
function drawNotes({ notes }) {
  const sentence = (/** @type {StepData["notes"][0]} */ [reason, subject]) =>
    reason === "left out"
      ? ["An unreachable statement was left out"]
      : reason === "never read"
        ? [h("code", subject), " is never read"]
        : [
            reason === "unused" ? "Removed the unused variable " : "Removed the unreachable branch ",
            h("code", subject),
          ];
  const promoted = notes
    .filter(([reason]) => reason === "promoted")
    .map(([, name]) => name)
    .join(", ");
  const removals = notes
    .filter(([reason]) => reason !== "promoted")
    .slice(0, 200)
    .map((note, index) =>
      button(
        `note-${index}`,
        ".note.removal",
        () => choose(chosen.unit, note[2], { definition: chosen.definition }),
        ...sentence(note),
        h("span.dim", ` ${placeName(chosen.unit, note[2])}`),
      ),
    );
  return (
    notes.length > 0 &&
    h(".notes", ...removals, promoted && h("span.note", "No longer in memory: ", cell(".code", promoted)))
  );
}

/** The step that is shown for each function. One past the last is the result. @type {Map<FunctionData, number>} */
const shownSteps = new Map();

/** @param {FunctionData} body @param {number} shown */
function drawSteps(body, shown) {
  const versions = versionsOf(body);
  const touches = (/** @type {number} */ index) => {
    const [before, after] = [index - 1, index].map((at) => versions[at].lines.filter((line) => markPlace(line.place)));
    return before.length !== after.length || before.some((line, at) => line !== after[at]);
  };
  const steps = list({
    id: "steps",
    label: "Passes that changed the function",
    subject: body,
    rows: [...body.steps.keys(), body.steps.length],
    columns: [
      ["Step", "minmax(0, 1fr)"],
      [" Lines", "76px"],
    ],
    draw: (index) =>
      index === 0 || index === versions.length
        ? [
            h("b", index ? "result" : "lowering"),
            h("span.number.dim", String(versions[index && index - 1].lines.length)),
          ]
        : [
            h(
              "span",
              body.steps[index].pass,
              touches(index) && withAttributes(h("i.dot"), { title: "It changes the selected line" }),
            ),
            h(
              "span.number",
              h("span.more", `+${versions[index].added}`),
              " ",
              h("span.fewer", `−${versions[index].removed}`),
            ),
          ],
    mark: (index) => (index === shown ? "chosen" : ""),
    classes: () => "choice",
    pick: (index) => {
      shownSteps.set(body, index);
      drawPage();
    },
  });
  steps.classList.add("side");
  return steps;
}

/** @type {FunctionData | undefined} */
let shownFunction;

/** An inlined line keeps the function that it is shown in. @param {IrLine} line */
function chooseIrLine(line) {
  choose(chosen.unit, line.place, { symbol: shownFunction?.name ?? "", definition: shownFunction?.definition ?? -1 });
}

/** @param {FunctionData} body @param {number} shown */
function drawDifference(body, shown) {
  const versions = versionsOf(body);
  const step = body.steps[shown];
  const rows = step
    ? difference(versions[shown - 1]?.lines ?? [], versions[shown].lines, step)
    : difference([], versions[shown - 1].lines, body.steps[0]);
  const mentions = (/** @type {IrLine} */ line) =>
    chosen.isBySymbol && line.text.split(/[ (),]/).includes(`@${chosen.symbol}`);
  const firstChange = rows.some((row) => markPlace(row.line.place)) ? undefined : rows.find((row) => row.change);
  return list({
    id: "ir",
    label: "The IR",
    subject: step ?? body,
    rows,
    draw: ({ line, change: kind, why }) => [
      h("span.gutter", isUsers(chosen.unit, line.place) ? String(locate(chosen.unit, line.place)?.line) : ""),
      h("span.sign", { "": " ", added: "+", removed: "−", moved: "↕" }[kind]),
      h("span.text", ...coloredIr(line.text)),
      why && h("span.why", why),
    ],
    mark: (row) =>
      mentions(row.line) ? "chosen" : markPlace(row.line.place) || (row === firstChange ? "related" : ""),
    classes: (row) => row.change,
    pick: (row) => chooseIrLine(row.line),
  });
}

/** @param {{functions: FunctionData[]}} middle @param {boolean} asGraph @returns {Child[]} */
function drawMiddle({ functions }, asGraph) {
  const { unit } = chosen;
  const body = (shownFunction =
    functions.find((item) => item.name === chosen.symbol) ??
    functions.find((item) => item.definition >= 0 && item.definition === chosen.definition) ??
    functions.find((item) => isUsers(unit, item.place)) ??
    functions[0]);
  if (!body) return [notice("This unit has no function.")];
  const choices = functions.map((item, value) => ({
    value,
    text: shownName(item),
    group: isUsers(unit, item.place) ? "" : item.place ? SYSTEM_GROUP : "Made by the compiler",
  }));
  const shown = shownSteps.get(body) ?? 0;
  const step = body.steps[shown];
  const isDropped = unit.object !== null && !/[TtWi]/.test(objectSymbol(unit, body.name)?.letter ?? "");
  const summary = body.passesRun
    ? `${counted(body.passesRun, "pass", "passes")} ran, and ${body.steps.length - 1} changed it.`
    : "No pass ran on it. Add -O2 to see the optimizer at work.";
  return [
    h(
      ".toolbar",
      dropdown("function", "Function", choices, functions.indexOf(body), (value) =>
        choose(unit, functions[value].place, {
          symbol: functions[value].name,
          definition: functions[value].definition,
        }),
      ),
      h("span.dim", summary),
      isDropped && chip("not in the object: inlined or unused", "warn"),
    ),
    h(
      ".split",
      body.steps.length > 1 && drawSteps(body, shown),
      h(
        ".column",
        ...(asGraph
          ? drawGraph(versionsOf(body)[step ? shown : shown - 1].lines)
          : [
              h(
                "p.caption",
                step ? (PASSES[step.pass]?.[0] ?? `The pass ${step.pass}.`) : "What is left when every pass has run.",
              ),
              step && drawNotes(step),
              drawDifference(body, shown),
            ]),
      ),
    ),
  ];
}
