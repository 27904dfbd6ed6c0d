// The six stages, and the drawing of the page. Every change draws it all again, which is quick because lists make
// elements only for the rows in sight.
"use strict";

/**
 * A view of a part of the data, or a notice if the build did not make that part.
 * @template T
 * @param {() => Part<T>} part
 * @param {(data: T) => Child[]} draw
 * @returns {() => Child[]}
 */
function given(part, draw) {
  return () => {
    const data = load(part());
    if (data) return draw(data);
    if (shownStage.name === "link")
      return [notice(report.succeeded ? "The link was not asked for." : "The build stopped before the link.")];
    return [
      notice(
        chosen.unit.failedStage
          ? `An error stopped ${chosen.unit.name} before this stage was done.`
          : "This input does not go through this stage.",
      ),
    ];
  };
}

/** @param {(link: LinkData, image: ImageLayout) => Child[]} draw */
function givenImage(draw) {
  return given(
    () => report.link,
    (link) => (link.image ? draw(link, link.image) : [notice("The link failed, so there is no program.")]),
  );
}

/** @typedef {{name: StageName, title: string, about: string, tabs: [title: string, draw: () => Child[]][], tab: number}} Stage */

/** @type {Stage[]} */
const STAGES = [
  {
    name: "text",
    title: "Text",
    tab: 0,
    tabs: [["Phases", drawPhases]],
    about:
      "The C and C++ standards describe a build as nine phases, each working on what the one before left. The first ones turn a file's bytes into tokens, the words of the language. Pick a phase to see what it did to this file.",
  },
  {
    name: "preprocessing",
    title: "Preprocessing",
    tab: 0,
    tabs: [
      ["Headers", given(() => chosen.unit.preprocessing, drawIncludes)],
      ["Conditionals", given(() => chosen.unit.preprocessing, drawBranches)],
      ["Macros", given(() => chosen.unit.preprocessing, drawMacros)],
    ],
    about:
      "The preprocessor obeys the lines that start with #. It pastes in headers, keeps one branch of each #if, and replaces macros with their definitions. It knows nothing of types or functions: it only moves tokens.",
  },
  {
    name: "front",
    title: "Front end",
    tab: 0,
    tabs: [
      ["Typed tree", given(() => chosen.unit.front, drawTree)],
      ["Templates", given(() => chosen.unit.front, drawTemplates)],
    ],
    about:
      "The front end reads the tokens as a program and builds a tree in which every expression has a type. Conversions that you did not write are spelt out in it. In C++ it also makes a real class or function for each use of a template.",
  },
  {
    name: "middle",
    title: "Middle end",
    tab: 0,
    tabs: [
      [
        "IR and passes",
        given(
          () => chosen.unit.middle,
          (data) => drawMiddle(data, false),
        ),
      ],
      [
        "Control flow",
        given(
          () => chosen.unit.middle,
          (data) => drawMiddle(data, true),
        ),
      ],
    ],
    about:
      "The tree becomes IR: simple instructions in blocks, where each %value is computed once and each $slot is a piece of memory. The optimizer then improves it in small passes. The graph shows which block can run after which.",
  },
  {
    name: "back",
    title: "Back end and object",
    tab: 0,
    tabs: [
      ["Assembly", given(() => chosen.unit.object, drawAssembly)],
      ["Sections and relocations", given(() => chosen.unit.object, drawSections)],
      ["Symbols", given(() => chosen.unit.object, drawSymbols)],
    ],
    about:
      "The back end picks the processor's instructions and encodes them as bytes, in the sections of an object file. Symbols name places in those sections. Where an address is not known yet it leaves a gap, with a note for the linker called a relocation.",
  },
  {
    name: "link",
    title: "Link",
    tab: 0,
    tabs: [
      ["Who supplies what", given(() => report.link, drawResolution)],
      ["Addresses", given(() => report.link, drawAddresses)],
      ["Dynamic linker", givenImage(drawDynamic)],
      ["Image", givenImage(drawImage)],
    ],
    about:
      "The linker finds a definition for each undefined symbol, lays all sections out in one image, and fills in the gaps. What lives in a shared library is left for the dynamic linker, which runs each time the program starts.",
  },
];

let shownStage = STAGES[0];

/** @param {StageName} name @param {number} [tab] */
function showStage(name, tab) {
  shownStage = STAGES.find((stage) => stage.name === name) ?? shownStage;
  shownStage.tab = tab ?? shownStage.tab;
  Object.assign(lastChange, { isNew: true, area: "lines" });
  drawPage();
}

/**
 * @param {string} id
 * @param {Child[][]} labels
 * @param {number} shown
 * @param {(index: number) => void} show
 */
function drawTabs(id, labels, shown, show) {
  return labels.map((label, index) => {
    const tab = button(`${id}-${index + 1}`, "", () => show(index), ...label);
    tab.addEventListener("keydown", ({ key }) => {
      const next = (index + labels.length + (key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0)) % labels.length;
      if (next === index) return;
      byId(`${id}-${next + 1}`).focus();
      show(next);
    });
    return withAttributes(tab, { role: "tab", "aria-selected": index === shown, tabindex: index === shown ? 0 : -1 });
  });
}

/** @param {StageName} stage */
function drawMessages(stage) {
  const messages = report.messages.filter((message) => message.stage === stage);
  const errors = messages.filter(({ error }) => error);
  const draw = (/** @type {MessageData} */ message, /** @type {number} */ index) => {
    const [source, line] = message.lines[0] ?? [];
    const text = h(message.error ? "pre.error" : "pre.warning", message.text.trimEnd());
    return line ? pressable(text, `message-${index}`, () => chooseLine(report.sources[source], line)) : text;
  };
  if (!messages.length) return null;
  const shown = withAttributes(
    h(".messages", ...[...errors, ...messages.filter(({ error }) => !error)].slice(0, 200).map(draw)),
    { tabindex: 0 },
  );
  return errors.length ? shown : h("details", h("summary", counted(messages.length, "warning")), shown);
}

/** @returns {Child[]} */
function drawView() {
  const { name, about, tabs, tab } = shownStage;
  const units = report.units.map((unit, value) => ({ value, text: unit.name }));
  const picksUnit = units.length > 1 && name !== "link" && name !== "text";
  return [
    h("p.about", about),
    drawMessages(name),
    tabs.length > 1 &&
      h(
        ".parts",
        withAttributes(
          h(
            ".tabs",
            ...drawTabs(
              "tab",
              tabs.map(([title]) => [title]),
              tab,
              (index) => showStage(name, index),
            ),
          ),
          { role: "tablist" },
        ),
        picksUnit &&
          dropdown("unit", "Unit", units, report.units.indexOf(chosen.unit), (value) => {
            shownSource = undefined;
            choose(report.units[value], 0, {});
          }),
      ),
    ...tabs[tab][1](),
  ];
}

function drawPage() {
  const focused = document.activeElement?.id;
  const failed = new Set(report.messages.filter(({ error }) => error).map(({ stage }) => stage));
  const labels = STAGES.map(({ name, title }, index) => [
    h(failed.has(name) ? "b.failed" : "b", failed.has(name) ? "!" : String(index + 1)),
    title,
  ]);
  /** @type {Record<string, Child[]>} */
  const areas = {
    stages: drawTabs("stage", labels, STAGES.indexOf(shownStage), (index) => showStage(STAGES[index].name)),
    source: drawSource(),
    view: drawView(),
    trail: drawTrail(),
  };
  for (const [id, children] of Object.entries(areas)) {
    byId(id).replaceChildren();
    fill(byId(id), children);
  }
  byId("view").setAttribute("aria-label", shownStage.title);
  for (const action of afterDrawing.splice(0)) action();
  Object.assign(lastChange, { isNew: false, area: "" });
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** What the search box can find. */
const findable = remembered((/** @type {LinkData | null} */ link) =>
  link?.symbols.length
    ? link.symbols.map((symbol) => ({ symbol, go: () => chooseLinked(link, symbol) }))
    : report.units.flatMap((unit) =>
        (load(unit.object)?.symbols ?? [])
          .filter(({ letter }) => letter)
          .map((symbol) => ({ symbol, go: () => chooseSymbol(unit, symbol.name) })),
      ),
);

function setUpSearch() {
  const input = /** @type {HTMLInputElement} */ (byId("find"));
  const matches = () =>
    findable(load(report.link))
      .filter(({ symbol }) => symbol.name === input.value || shownName(symbol).includes(input.value))
      .sort((a, b) => shownName(a.symbol).length - shownName(b.symbol).length);
  const go = () => {
    const [best] = input.value ? matches() : [];
    if (!best) return;
    input.value = "";
    input.blur();
    best.go();
    document.getElementById("lines")?.focus();
  };
  input.addEventListener("input", () => {
    const found = input.value ? matches() : [];
    input.setAttribute("aria-invalid", String(input.value !== "" && !found.length));
    byId("symbol-names").replaceChildren(...found.slice(0, 30).map(({ symbol }) => new Option(shownName(symbol))));
  });
  input.addEventListener("change", go);
  input.addEventListener("keydown", ({ key }) => (key === "Enter" ? go() : key === "Escape" && input.blur()));
}

/** @param {KeyboardEvent} event */
function obeyKey(event) {
  if (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    /** @type {HTMLElement} */ (event.target).matches("select, #find")
  )
    return;
  const turn = (/** @type {number} */ by) =>
    showStage(shownStage.name, (shownStage.tab + shownStage.tabs.length + by) % shownStage.tabs.length);
  /** @type {Record<string, () => void>} */
  const actions = {
    "[": () => turn(-1),
    "]": () => turn(1),
    t: switchTheme,
    "/": () => byId("find").focus(),
    "?": () => byId("show-keys").click(),
    s: () => document.getElementById("lines")?.focus(),
    v: () => /** @type {HTMLElement | null} */ (document.querySelector("#view :is(.rows, .scroller)"))?.focus(),
    ...Object.fromEntries(STAGES.map(({ name }, index) => [String(index + 1), () => showStage(name)])),
  };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}

/** Opens at the first error, or else at main. */
function start() {
  document.title = `${report.units
    .map((unit) => baseName(unit.name))
    .slice(0, 3)
    .join(" ")} · Quern explain`;
  byId("command").textContent = byId("command").title = report.command;
  byId("outcome").append(
    report.succeeded ? chip(`built for ${report.target}`, "good") : chip("the build failed", "bad"),
  );
  byId("theme").addEventListener("click", switchTheme);
  byId("show-keys").addEventListener("click", () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal());
  document.addEventListener("keydown", obeyKey);
  window.addEventListener("resize", drawPage);
  setUpSearch();

  const error = report.messages.find((message) => message.error);
  const link = load(report.link);
  const main = link?.symbols.find((symbol) => symbol.name === "main");
  shownStage = STAGES.find((stage) => stage.name === error?.stage) ?? shownStage;
  const unit = report.units.find((each) => each.failedStage) ?? unitOf(main && link?.files[main.file]) ?? chosen.unit;
  chosen.unit = unit;
  if (error?.lines.length) chooseLine(report.sources[error.lines[0][0]], error.lines[0][1]);
  else choose(unit, objectSymbol(unit, "main")?.place ?? 0, {});
  document.body.dataset.ready = "true";
}

start();
