// Stage 6: which file supplies each symbol, the addresses that symbols get, and what is left for the dynamic linker.
"use strict";

/** What to say of a symbol that has no address. */
const FATES = {
  defined: "no address: the link failed",
  provided: "no address: the link failed",
  discarded: "left out: nothing uses it",
  dynamic: "found when the program starts",
  weak: "weak: may stay zero",
  missing: "defined nowhere",
};

const RESOLUTION = { width: 780, rowHeight: 30, fileWidth: 170, symbolWidth: 270, mostSymbols: 60 };

let showsSystemSymbols = false;

/** @param {string} label */
function systemSwitch(label) {
  return checkbox("system-symbols", label, showsSystemSymbols, (isOn) => {
    showsSystemSymbols = isOn;
    drawPage();
  });
}

/** @param {LinkedFile} file */
function fileName(file) {
  return file.system ? baseName(file.name) : file.name;
}

/** @typedef {{name: string, role: string, tone: string}} Party */

/** @param {LinkedFile} file @returns {Party} */
function partyOf(file) {
  const role =
    file.kind === "shared"
      ? "shared library"
      : file.kind === "member"
        ? "from an archive"
        : file.system
          ? "start file"
          : "object";
  return { name: fileName(file), role, tone: file.kind === "shared" ? "shared" : file.system ? "system" : "own" };
}

const partiesOf = remembered((/** @type {LinkData} */ link) => link.files.map(partyOf));

/** @type {Record<string, Party>} */
const STAND_INS = {
  provided: { name: "the linker", role: "makes it up", tone: "system" },
  weak: { name: "nothing", role: "weak, so it may stay zero", tone: "system" },
  dynamic: { name: "the loader", role: "must find it at run time", tone: "shared" },
  missing: { name: "nothing defines it", role: "the link fails", tone: "missing" },
};

/** @param {LinkData} link @param {LinkedSymbol} symbol */
function suppliersOf(link, symbol) {
  return symbol.file < 0
    ? [STAND_INS[symbol.state]]
    : [symbol.file, ...(symbol.rivals ?? [])].map((file) => partiesOf(link)[file]);
}

/** Stacks boxes as near as they can be to the middle of their rows. @param {Party[][]} partiesByRow */
function stackParties(partiesByRow) {
  /** @type {Map<Party, number[]>} */
  const rows = new Map();
  partiesByRow.forEach((parties, row) =>
    parties.forEach((party) => rows.set(party, [...(rows.get(party) ?? []), row])),
  );
  const middles = [...rows].map(([party, own]) => ({
    party,
    y: (own.reduce((a, b) => a + b) / own.length + 0.5) * RESOLUTION.rowHeight,
  }));
  let least = 22;
  return new Map(
    middles
      .sort((a, b) => a.y - b.y)
      .map(({ party, y }) => {
        least = Math.max(least, y) + 46;
        return [party, least - 46];
      }),
  );
}

/** @param {LinkData} link @param {LinkedSymbol[]} symbols @param {(file: number) => boolean} isShown */
function drawResolutionPicture(link, symbols, isShown) {
  const { width, rowHeight, fileWidth, symbolWidth } = RESOLUTION;
  const usersByRow = symbols.map((symbol) => symbol.users.filter(isShown).map((file) => partiesOf(link)[file]));
  const suppliersByRow = symbols.map((symbol) => suppliersOf(link, symbol));
  const [users, suppliers] = [stackParties(usersByRow), stackParties(suppliersByRow)];
  const height = Math.max(symbols.length * rowHeight, ...[...users.values(), ...suppliers.values()].map((y) => y + 24));
  const left = (width - symbolWidth) / 2;
  const heading = (/** @type {number} */ x, /** @type {string} */ text) =>
    svg("text", { class: "heading", x, y: -10 }, text);
  const picture = svg(
    "svg",
    {
      class: "resolution",
      viewBox: `-2 -28 ${width + 4} ${height + 34}`,
      role: "group",
      "aria-label": "Which file supplies each symbol",
    },
    heading(fileWidth / 2, "Needed by"),
    heading(width / 2, "Undefined symbol"),
    heading(width - fileWidth / 2, "Supplied by"),
  );
  const wire = (/** @type {number[]} */ [x1, y1, x2, y2], /** @type {string} */ classes) =>
    svg("path", {
      class: `wire ${classes}`,
      d: `M${x1},${y1}C${(x1 + x2) / 2},${y1} ${(x1 + x2) / 2},${y2} ${x2},${y2}`,
    });

  symbols.forEach((symbol, row) => {
    const y = (row + 0.5) * rowHeight;
    const classes = `${symbol.rivals ? "missing" : suppliersByRow[row][0].tone} ${markLinked(symbol)}`;
    for (const party of usersByRow[row]) picture.append(wire([fileWidth, users.get(party) ?? 0, left, y], classes));
    for (const party of suppliersByRow[row])
      picture.append(wire([left + symbolWidth, y, width - fileWidth, suppliers.get(party) ?? 0], classes));
    const label = symbol.rivals ? `${clip(briefName(symbol), 19)} (defined twice)` : clip(briefName(symbol), 35);
    picture.append(
      pressable(
        svg(
          "g",
          { class: `symbol ${classes}`, "data-name": symbol.name },
          svg("title", {}, shownName(symbol)),
          svg("rect", { x: left, y: y - 10.5, width: symbolWidth, height: 21, rx: 10.5 }),
          svg("text", { x: width / 2, y: y + 4 }, label),
        ),
        `needed-${link.symbols.indexOf(symbol)}`,
        () => chooseLinked(link, symbol),
      ),
    );
  });
  for (const [x, parties] of /** @type {const} */ ([
    [0, users],
    [width - fileWidth, suppliers],
  ])) {
    for (const [{ name, role, tone }, y] of parties) {
      picture.append(
        svg(
          "g",
          { class: `party ${tone}` },
          svg("title", {}, name),
          svg("rect", { x, y: y - 20, width: fileWidth, height: 40, rx: 6 }),
          svg("text", { x: x + fileWidth / 2, y: y - 2 }, name.length > 22 ? `…${name.slice(-21)}` : name),
          svg("text", { class: "role", x: x + fileWidth / 2, y: y + 13 }, role),
        ),
      );
    }
  }
  return picture;
}

/** The file whose needs are shown: -1 for all of the user's, or undefined until the reader has chosen. @type {number | undefined} */
let shownNeeds;

/** @param {LinkData} link @returns {Child[]} */
function drawResolution(link) {
  const isOwn = (/** @type {number} */ file) => !link.files[file].system;
  const isProblem = (/** @type {LinkedSymbol} */ symbol) => symbol.state === "missing" || symbol.rivals !== undefined;
  const isCrowded = link.symbols.filter((symbol) => symbol.users.some(isOwn)).length > RESOLUTION.mostSymbols;
  const needy = new Set(link.symbols.flatMap((symbol) => symbol.users));
  const shown =
    shownNeeds ??
    (isCrowded ? link.files.findIndex((file, index) => needy.has(index) && unitOf(file) === chosen.unit) : -1);
  const isShown = (/** @type {number} */ file) => (shown < 0 ? isOwn(file) || showsSystemSymbols : file === shown);
  const order = (/** @type {LinkedSymbol} */ symbol) =>
    isProblem(symbol) ? -1 : symbol.file < 0 ? link.files.length : symbol.file;
  const symbols = link.symbols
    .filter(
      (symbol) =>
        isProblem(symbol) ||
        symbol.users.some(isShown) ||
        (symbol.users.length && (symbol === chosen.linked || (shown < 0 && symbol.name === "main"))),
    )
    .sort((a, b) => order(a) - order(b));
  const choices = link.files
    .map((file, value) => ({ value, text: fileName(file), group: file.system ? "System files" : "" }))
    .filter(({ value }) => needy.has(value));
  const extra = new Set(
    symbols.filter((symbol) => !symbol.users.some(isShown)).flatMap((symbol) => symbol.users.slice(0, 12)),
  );
  return [
    h(
      ".toolbar",
      dropdown("needs", "The needs of", [{ value: -1, text: "all your files" }, ...choices], shown, (value) => {
        shownNeeds = value;
        drawPage();
      }),
      shown < 0 && systemSwitch("Also the start files and libraries"),
    ),
    symbols.length
      ? scroller(
          "resolution",
          shown,
          drawResolutionPicture(link, symbols, (file) => isShown(file) || extra.has(file)),
        )
      : notice(link.files.length ? "Nothing is undefined here." : "The link stopped before it resolved any symbol."),
  ];
}

/** @param {LinkData} link @returns {Child[]} */
function drawAddresses(link) {
  // Only C++ takes definitions out of system headers, and only their units' data is worth unpacking to see.
  const isOwn = (/** @type {LinkedSymbol} */ symbol) => {
    const unit = symbol.demangled ? unitOf(link.files[symbol.file]) : undefined;
    return (
      symbol.file >= 0 &&
      !link.files[symbol.file].system &&
      !(unit && isFromSystem(unit, objectSymbol(unit, symbol.name)))
    );
  };
  const rows = link.symbols
    .filter(
      (symbol) => (symbol.letter || symbol.address) && (showsSystemSymbols || isOwn(symbol) || markLinked(symbol)),
    )
    .sort((a, b) => parseInt(a.address ?? "ffffffffffff", 16) - parseInt(b.address ?? "ffffffffffff", 16));
  return [
    h(
      ".toolbar",
      h("span.dim", "A symbol's address is where the linker put its section, plus its offset."),
      systemSwitch("Also the system's"),
    ),
    list({
      id: "addresses",
      label: "Addresses of symbols",
      subject: link,
      rows,
      columns: [
        ["Symbol", "minmax(0, 4fr)"],
        ["nm", "22px"],
        ["File", "minmax(0, 2fr)"],
        ["Before: section and offset", "minmax(0, 3fr)"],
        ["After: address", "minmax(0, 3fr)"],
      ],
      draw: (symbol) => [
        nameCell(symbol),
        h("span", symbol.letter && letterBadge(symbol.letter)),
        cell(".dim", symbol.file < 0 ? "the linker" : fileName(link.files[symbol.file])),
        cell(".code", symbol.section ? `${clip(symbol.section, 16)}+${hex(symbol.offset ?? 0)}` : ""),
        symbol.address === undefined
          ? cell(".dim", FATES[symbol.state])
          : h(
              "span.code",
              h("b.address", `0x${symbol.address}`),
              h("span.dim", symbol.threadLocal ? " in each thread's block" : symbol.output && ` in ${symbol.output}`),
            ),
      ],
      mark: markLinked,
      pick: (symbol) => chooseLinked(link, symbol),
    }),
  ];
}

/** @type {[RegExp, string][]} */
const LOADER_JOBS = [
  [/_IRELATIVE$/, "functions chosen for this processor"],
  [/_RELATIVE$/, "pointers to move by the load address"],
  [/_JUMP_SLOT$/, "functions to look up for the stubs"],
  [/_GLOB_DAT$/, "addresses to look up"],
  [/_COPY$/, "variables to copy from a library"],
  [/TLS|TPOFF|DTP/, "thread-local variables to find"],
  [/./, "pointers to fill in"],
];

/** @param {LinkData} link @param {ImageLayout} image @returns {Child[]} */
function drawDynamic(link, image) {
  const rows = link.symbols.filter(({ state }) => state === "dynamic" || (state === "weak" && image.interpreter));
  const fact = (/** @type {string} */ label, /** @type {Child[]} */ values) =>
    values.length > 0 && h(".fact", h("span.dim", label), h(".values", ...values));
  const versionsFrom = (/** @type {number} */ file) =>
    [...new Set(rows.filter((item) => item.file === file && item.version).map((item) => item.version ?? ""))]
      .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
      .join(", ");
  const route = (/** @type {LinkedSymbol} */ symbol) =>
    symbol.address !== undefined
      ? `a copy at 0x${symbol.address}`
      : symbol.plt
        ? `the stub at ${hex(symbol.plt)}`
        : symbol.got
          ? `the pointer at ${hex(symbol.got)}`
          : "";
  return [
    h(
      ".facts",
      fact("Loaded by", [
        h(
          "span",
          image.interpreter
            ? h("code", image.interpreter)
            : image.kind === "shared"
              ? "the dynamic linker of the program that uses it"
              : "the kernel alone",
        ),
      ]),
      fact(
        "Libraries",
        image.needed.map(({ name, file }) => h("span", h("code", name), h("span.dim", `  ${versionsFrom(file)}`))),
      ),
      fact(
        "Left to do",
        image.relocations.map(({ type, count }) =>
          h(
            "span",
            `${count.toLocaleString("en")} ${LOADER_JOBS.find(([pattern]) => pattern.test(type))?.[1]}`,
            h("code.dim", `  ${type}`),
          ),
        ),
      ),
    ),
    list({
      id: "imports",
      label: "Symbols left for the dynamic linker",
      subject: link,
      rows,
      empty: "No symbol is left for the dynamic linker.",
      columns: [
        ["Symbol", "minmax(0, 3fr)"],
        ["Library", "minmax(0, 2fr)"],
        ["Version", "130px"],
        ["Reached through", "170px"],
      ],
      draw: (symbol) => [
        nameCell(symbol),
        cell(symbol.file < 0 ? ".dim" : "", symbol.file < 0 ? "any that has it" : fileName(link.files[symbol.file])),
        cell(".code", symbol.version ?? ""),
        cell(".dim", route(symbol)),
      ],
      mark: markLinked,
      pick: (symbol) => chooseLinked(link, symbol),
    }),
  ];
}
