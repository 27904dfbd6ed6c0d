// What is selected, and how choosing one thing leads to the others: a line has a definition, a symbol and instructions.
"use strict";

/**
 * @typedef {object} Chosen
 * @property {UnitData} unit
 * @property {Place} place
 * @property {number} definition In the unit's FrontData, or -1.
 * @property {string} symbol
 * @property {boolean} isBySymbol The symbol itself was chosen, not a line inside it.
 * @property {Instruction | null} instruction
 * @property {Set<string>} mentioned The symbols that the line's code refers to.
 * @property {Set<Place>} uses The lines whose code refers to a symbol that was chosen.
 * @property {LinkedSymbol | undefined} linked
 */

/** @type {UnitData} */
const NO_UNIT = {
  name: "",
  objectNumber: -1,
  files: [],
  failedStage: null,
  preprocessing: null,
  front: null,
  middle: null,
  object: null,
  placement: null,
};

/** @type {Chosen} */
let chosen = {
  unit: report.units[0] ?? NO_UNIT,
  place: 0,
  definition: -1,
  symbol: "",
  isBySymbol: false,
  instruction: null,
  mentioned: new Set(),
  uses: new Set(),
  linked: undefined,
};

/**
 * The file in the source pane.
 * @type {SourceData | undefined}
 */
let shownSource;

/** Of the definitions that hold a line, the one that is chosen already, or else the smallest. @param {UnitData} unit @param {Place} place */
function definitionAt(unit, place) {
  const definitions = load(unit.front)?.definitions ?? [];
  const span = (/** @type {number} */ index) => endOf(definitions[index]) - definitions[index].place;
  let best = -1;
  definitions.forEach((definition, index) => {
    if (definition.place > place || endOf(definition) < place) return;
    const isChosen = unit === chosen.unit && index === chosen.definition;
    if (best < 0 || span(index) < span(best) || (isChosen && span(index) === span(best))) best = index;
  });
  return best;
}

/** @param {UnitData} unit @param {number} definition */
function symbolOf(unit, definition) {
  if (definition < 0) return "";
  const place = load(unit.front)?.definitions[definition].place;
  const named =
    load(unit.object)?.symbols.find((symbol) => symbol.definition === definition && symbol.place === place) ??
    load(unit.middle)?.functions.find((body) => body.definition === definition);
  return named?.name ?? "";
}

/** @param {UnitData} unit @param {Place} place @param {Partial<Chosen>} known */
function choose(unit, place, known) {
  const code = place ? codeOf(unit).filter((instruction) => instruction.place === place) : [];
  const definedHere = load(unit.object)?.symbols.find(
    (symbol) => place && symbol.place === place && !/[TtW]/.test(symbol.letter),
  );
  const holder = known.definition ?? definitionAt(unit, place);
  // A closing brace has code but no node.
  const definition = holder < 0 && known.definition === undefined ? (code[0]?.owner?.definition ?? -1) : holder;
  const symbol =
    known.symbol ?? (known.definition === undefined ? definedHere?.name : undefined) ?? symbolOf(unit, definition);
  const mentioning = known.isBySymbol ? [] : known.instruction ? [known.instruction] : code;
  const users = known.isBySymbol ? codeOf(unit).filter((instruction) => refersTo(instruction, symbol)) : [];
  chosen = {
    unit,
    place,
    definition,
    symbol,
    isBySymbol: false,
    instruction: null,
    linked: linkedSymbol(unit, symbol),
    mentioned: new Set(mentioning.flatMap(({ targets }) => targets.map(({ name }) => name))),
    uses: new Set(users.map((instruction) => instruction.place)),
    ...known,
  };
  const source = locate(unit, place)?.source;
  if (source && source.text !== null) shownSource = source;
  else if (!shownSource || !placeIn(unit, shownSource, 1)) shownSource = mainSourceOf(unit);
  lastChange.isNew = true;
  drawPage();
}

/** @param {UnitData} unit */
function mainSourceOf(unit) {
  const sources = unit.files.map(([, source]) => report.sources[source]).filter((source) => source.text !== null);
  return sources.find((source) => source.path === unit.name) ?? sources[0];
}

/** @param {Place} place In the chosen unit. */
function choosePlace(place) {
  choose(chosen.unit, place, {});
}

/** @param {SourceData} source @param {number} line Zero shows the file and chooses nothing in it. */
function chooseLine(source, line) {
  const units = [...report.units.filter((unit) => unit.name === source.path), chosen.unit, ...report.units];
  const unit = units.find((candidate) => placeIn(candidate, source, 1)) ?? chosen.unit;
  shownSource = source;
  choose(unit, placeIn(unit, source, line), {});
}

/** @param {number} definition */
function chooseDefinition(definition) {
  choose(chosen.unit, load(chosen.unit.front)?.definitions[definition].place ?? 0, { definition });
}

/** @param {Instruction} instruction */
function chooseInstruction(instruction) {
  const { place, owner } = instruction;
  choose(chosen.unit, place, { instruction, symbol: owner?.name ?? "", definition: owner?.definition ?? -1 });
}

/** Goes to its definition if the unit has that, and else to its first use. @param {UnitData} unit @param {string} symbol @param {Partial<Chosen>} known */
function chooseSymbol(unit, symbol, known = {}) {
  const defined = objectSymbol(unit, symbol) ?? load(unit.middle)?.functions.find((body) => body.name === symbol);
  if (defined?.place)
    return choose(unit, defined.place, { symbol, definition: defined.definition, isBySymbol: true, ...known });
  const uses = codeOf(unit).filter((instruction) => refersTo(instruction, symbol));
  const use = uses.find(({ place }) => isUsers(unit, place)) ?? uses[0];
  return choose(unit, use?.place ?? 0, {
    symbol,
    definition: use?.owner?.definition ?? -1,
    isBySymbol: true,
    ...known,
  });
}

/** @param {LinkData} link @param {LinkedSymbol} linked */
function chooseLinked(link, linked) {
  const users = linked.users.map((file) => unitOf(link.files[file]));
  const unit = unitOf(link.files[linked.file]) ?? (users.includes(chosen.unit) ? chosen.unit : users.find(Boolean));
  chooseSymbol(unit ?? chosen.unit, linked.name, { linked });
}

/** @param {Place} place @returns {Mark} */
function markPlace(place) {
  return place && place === chosen.place ? "chosen" : "";
}

/** @param {MacroUse} use */
function isOnChosenLine({ place, lastPlace = place }) {
  return place <= chosen.place && chosen.place <= lastPlace;
}

/** @param {string} name @returns {Mark} */
function markSymbol(name) {
  return name && name === chosen.symbol ? "chosen" : chosen.mentioned.has(name) ? "related" : "";
}

/** @param {LinkedSymbol} symbol @returns {Mark} */
function markLinked(symbol) {
  if (symbol === chosen.linked) return "chosen";
  return chosen.mentioned.has(symbol.name) && symbol === linkedSymbol(chosen.unit, symbol.name) ? "related" : "";
}

/** @param {Instruction} instruction @returns {Mark} */
function markInstruction(instruction) {
  if (chosen.instruction)
    return instruction === chosen.instruction ? "chosen" : markPlace(instruction.place) && "related";
  if (!chosen.isBySymbol) return markPlace(instruction.place);
  if (refersTo(instruction, chosen.symbol)) return "chosen";
  return instruction.owner?.name === chosen.symbol ? "related" : "";
}

/** The instruction that the selection's offset and address are those of. */
function leadingInstruction() {
  if (chosen.instruction || chosen.isBySymbol || !chosen.place) return chosen.instruction;
  const code = codeOf(chosen.unit).filter((instruction) => instruction.place === chosen.place);
  const isData = /^[^TtW]/.test(objectSymbol(chosen.unit, chosen.symbol)?.letter ?? "");
  return isData ? null : (code.find((instruction) => instruction.owner?.name === chosen.symbol) ?? code[0] ?? null);
}

/** Rows that the reader has folded or unfolded. @type {Map<unknown, boolean>} */
const foldings = new Map();

/** @param {unknown} row @param {boolean} wasOpen @param {boolean} [open] */
function setFolding(row, wasOpen, open = !wasOpen) {
  foldings.set(row, open);
  drawPage();
}
