// Stage 3: the typed tree of one definition, and the templates that were instantiated.
"use strict";

const SYSTEM_GROUP = "From system headers";

const treeOf = remembered((/** @type {FrontData} */ front) =>
  remembered((/** @type {DefinitionData} */ definition) => unpackTree(front, definition)),
);

/** @param {TreeNode} node @returns {Child[]} */
function drawNode(node) {
  const isImplicit = node.kind === "implicit conversion";
  // Nearly every variable is read, so those would drown the conversions that change a value.
  const isRead = isImplicit && node.detail === "read the value";
  return [
    h("span.gutter", isUsers(chosen.unit, node.place) ? String(locate(chosen.unit, node.place)?.line) : ""),
    twig(node.depth, node.hasChildren ? (foldings.get(node) ?? true) : null),
    h(
      isRead ? "span.kind.read" : isImplicit ? "span.kind.implicit" : "span.kind",
      isRead ? "implicit read" : node.kind,
    ),
    node.detail && !isRead && h(isImplicit || node.kind === "cast" ? "span.prose" : "b", clip(node.detail, 200)),
    node.type && h("span.type", clip(node.type, 300)),
  ];
}

/** @param {FrontData} front @returns {Child[]} */
function drawTree(front) {
  const { definitions } = front;
  if (!definitions.length)
    return [
      notice(chosen.unit.failedStage ? "No definition was complete before the error." : "This unit defines nothing."),
    ];
  const number =
    chosen.definition >= 0
      ? chosen.definition
      : Math.max(
          0,
          definitions.findIndex((item) => !item.system),
        );
  const definition = definitions[number];
  const choices = definitions.map((item, value) => ({
    value,
    text: item.name,
    group: item.system ? SYSTEM_GROUP : "",
  }));
  const named = chosen.isBySymbol && (chosen.linked ?? objectSymbol(chosen.unit, chosen.symbol));
  const name = named ? shownName(named).replace(/(\(.*|\.\d+)$/, "") : null;
  const isOpen = (/** @type {TreeNode} */ node) => foldings.get(node) ?? true;
  return [
    h(
      ".toolbar",
      dropdown("definition", "Definition", choices, number, chooseDefinition),
      h("span.legend", h("span.kind.implicit", "implicit conversion"), "added by the compiler", h("span.type", "type")),
    ),
    list({
      id: "tree",
      label: "The typed tree",
      subject: definition,
      rows: unfolded(treeOf(front)(definition), isOpen),
      draw: drawNode,
      mark: (node) => (node.detail === name ? "chosen" : markPlace(node.place) && (name ? "related" : "chosen")),
      pick: (node) => choose(chosen.unit, node.place, { definition: number }),
      fold: (node, open) => setFolding(node, isOpen(node), open),
    }),
    definition.cutShort && notice("The rest of this tree is too large to show."),
  ];
}

let showsAllTemplates = false;

/** @param {FrontData} front @returns {Child[]} */
function drawTemplates({ templates, templateCount, templateTime }) {
  const { unit } = chosen;
  if (!templateCount) return [notice("This unit instantiates no template.")];
  const own = templates.filter((item) => isUsers(unit, item.usedAt) && item.kind !== "deduction");
  const rows = showsAllTemplates ? templates : own;
  const cut =
    templates.length < templateCount ? ` The ${templates.length.toLocaleString("en")} costliest are listed.` : "";
  return [
    h(
      ".toolbar",
      h(
        "span",
        `Templates took ${milliseconds(templateTime)}. Your lines led to ${counted(own.length, "instance")}.${cut}`,
      ),
      checkbox("all-templates", "Also deductions, and the system headers' own", showsAllTemplates, (isOn) => {
        showsAllTemplates = isOn;
        drawPage();
      }),
    ),
    list({
      id: "templates",
      label: "Templates",
      subject: rows[0],
      rows,
      empty: "Your own lines led to no instantiation.",
      columns: [
        ["Instance", "minmax(0, 1fr)"],
        ["Kind", "72px"],
        ["Needed at", "120px"],
        [" Itself", "72px"],
        [" With all it needs", "110px"],
      ],
      draw: (item) => [
        cell(".code", clip(item.name, 1000)),
        h("span.dim", item.kind),
        cell(".dim", placeName(unit, item.usedAt)),
        h("span.number", milliseconds(item.ownTime)),
        meter(milliseconds(item.time), item.time / rows[0].time),
      ],
      mark: (item) => markPlace(item.usedAt) || (markPlace(item.place) && "related"),
      pick: (item) => choosePlace(item.usedAt),
    }),
  ];
}
