// Draws a control-flow graph in layers. A block lies below all that lead to it, except along a loop's way back, and an
// edge that crosses layers has a thin stand-in in each, so that it goes around the blocks there.
"use strict";

const GRAPH = {
  characterWidth: 6.65,
  lineHeight: 15,
  padding: 8,
  gapX: 22,
  gapY: 28,
  mostLines: 12,
  mostCharacters: 42,
  mostRouted: 4000,
};

/**
 * @typedef {{label: string, lines: IrLine[], successors: string[]}} Block
 * @typedef {{block?: Block, texts: string[], layer: number, x: number, y: number, width: number, height: number, neighbours: Box[][]}} Box
 * @typedef {{from: Box, to: Box, isBack: boolean, label: string, through: Box[], port: number}} Edge
 */

/** @param {IrLine[]} lines */
function blocksIn(lines) {
  /** @type {Block[]} */
  const blocks = [];
  for (const line of lines) {
    const label = /^(b\d+):/.exec(line.text)?.[1];
    if (label) blocks.push({ label, lines: [], successors: [] });
    else blocks[blocks.length - 1]?.lines.push(line);
  }
  for (const block of blocks)
    block.successors = [...new Set(block.lines[block.lines.length - 1]?.text.match(/(?<= )b\d+\b/g))];
  return blocks;
}

/** @param {string[]} texts @param {Block} [block] @returns {Box} */
function makeBox(texts, block) {
  const width = block ? Math.max(...texts.map((text) => text.length), 6) * GRAPH.characterWidth + 2 * GRAPH.padding : 0;
  return {
    block,
    texts,
    layer: 0,
    x: 0,
    y: 0,
    width,
    height: texts.length * GRAPH.lineHeight + GRAPH.padding,
    neighbours: [[], []],
  };
}

/** @param {Block} block @param {boolean} isDetailed */
function boxOf(block, isDetailed) {
  if (!isDetailed) {
    const found = block.lines
      .filter(({ place }) => isUsers(chosen.unit, place))
      .map(({ place }) => locate(chosen.unit, place));
    const lines = found
      .filter((each) => each?.source === found[0]?.source)
      .map((each) => each?.line ?? 0)
      .sort((a, b) => a - b);
    const where = !lines.length
      ? ""
      : lines[0] === lines.at(-1)
        ? ` · line ${lines[0]}`
        : ` · lines ${lines[0]}–${lines.at(-1)}`;
    return makeBox([block.label + where], block);
  }
  const texts = block.lines.map((line) =>
    clip(line.text.trim().replace(/ as \(.*?\)( -> \w+)?| alias \d+/, ""), GRAPH.mostCharacters),
  );
  const hidden = texts.length - GRAPH.mostLines + 1;
  if (hidden > 1) texts.splice(GRAPH.mostLines - 3, hidden, `… ${hidden} more`);
  return makeBox([block.label, ...texts], block);
}

/** Finds the edges, and gives each box its layer. @param {Map<string, Box>} boxes */
function connect(boxes) {
  /** @type {Edge[]} */
  const edges = [];
  /** @type {Map<Box, boolean>} */
  const isFinished = new Map();
  /** @type {Box[]} */
  const postorder = [];
  for (const root of boxes.values()) {
    const stack = isFinished.has(root) ? [] : [{ box: root, next: 0 }];
    while (stack.length) {
      const top = stack[stack.length - 1];
      const successors = top.box.block?.successors ?? [];
      isFinished.set(top.box, top.next === successors.length);
      if (top.next === successors.length) {
        postorder.push(top.box);
        stack.pop();
        continue;
      }
      const to = boxes.get(successors[top.next++]);
      if (!to) continue;
      const isTest = successors.length === 2 && /^\s*branch/.test(top.box.block?.lines.at(-1)?.text ?? "");
      const label = isTest ? ["true", "false"][top.next - 1] : "";
      edges.push({ from: top.box, to, isBack: isFinished.get(to) === false, label, through: [], port: 0 });
      if (!isFinished.has(to)) stack.push({ box: to, next: 0 });
    }
  }
  const order = new Map(postorder.map((box, index) => [box, index]));
  edges.sort((a, b) => (order.get(b.from) ?? 0) - (order.get(a.from) ?? 0));
  for (const { from, to, isBack } of edges) if (!isBack) to.layer = Math.max(to.layer, from.layer + 1);
  return edges;
}

/** @param {Box[]} boxes @param {Edge[]} edges */
function makeLayers(boxes, edges) {
  /** @type {Box[][]} */
  const layers = [];
  for (const box of boxes) (layers[box.layer] ??= []).push(box);
  const isRouted = edges.reduce((sum, { from, to }) => sum + Math.abs(to.layer - from.layer), 0) < GRAPH.mostRouted;
  for (const edge of edges) {
    // A way back leaves from the bottom and enters at the top, so it passes beside both of its ends.
    const [first, last] = edge.isBack ? [edge.to.layer, edge.from.layer] : [edge.from.layer + 1, edge.to.layer - 1];
    for (let layer = first; isRouted && layer <= last; ++layer) {
      edge.through.push(Object.assign(makeBox([]), { layer }));
      layers[layer].push(edge.through[layer - first]);
    }
    const chain = edge.isBack ? edge.through : [edge.from, ...edge.through, edge.to];
    for (let index = 1; index < chain.length; ++index) {
      chain[index].neighbours[0].push(chain[index - 1]);
      chain[index - 1].neighbours[1].push(chain[index]);
    }
    if (edge.isBack && chain.length) {
      chain[0].neighbours[0].push(edge.to);
      chain[chain.length - 1].neighbours[1].push(edge.from);
    }
  }
  return layers;
}

/** Moves each box of a layer towards its neighbours, as far as the others let it. @param {Box[]} layer @param {number} side */
function settle(layer, side) {
  const wanted = new Map(
    layer.map((box) => {
      const others = box.neighbours[side];
      return [
        box,
        others.length
          ? others.reduce((sum, other) => sum + other.x + (other.layer === box.layer ? other.width / 2 : 0), 0) /
            others.length
          : box.x,
      ];
    }),
  );
  const wish = (/** @type {Box} */ box) => wanted.get(box) ?? 0;
  layer.sort((a, b) => wish(a) - wish(b));
  // Boxes that would overlap form a run, which is centred on what its members want.
  /** @type {{first: number, count: number, sum: number}[]} */
  const runs = [];
  const offsets = [0];
  layer.forEach((box, index) => {
    if (index) offsets.push(offsets[index - 1] + (layer[index - 1].width + box.width) / 2 + GRAPH.gapX);
    let run = { first: index, count: 1, sum: wish(box) - offsets[index] };
    for (let last = runs.at(-1); last && last.sum / last.count > run.sum / run.count; last = runs.at(-1)) {
      run = { first: last.first, count: last.count + run.count, sum: last.sum + run.sum };
      runs.pop();
    }
    runs.push(run);
  });
  for (const { first, count, sum } of runs)
    for (let index = first; index < first + count; ++index) layer[index].x = sum / count + offsets[index];
}

/** @param {IrLine[]} lines @param {boolean} isDetailed */
function layOut(lines, isDetailed) {
  const blocks = blocksIn(lines);
  const boxes = new Map(blocks.map((block) => [block.label, boxOf(block, isDetailed)]));
  const edges = connect(boxes);
  const layers = makeLayers([...boxes.values()], edges);
  for (let round = 0; round < 7; ++round) {
    for (const layer of round % 2 ? [...layers].reverse() : layers) settle(layer, round % 2);
  }
  const all = layers.flat();
  const left = all.reduce((least, box) => Math.min(least, box.x - box.width / 2), Infinity) - GRAPH.gapX;
  let height = GRAPH.gapY / 2;
  for (const layer of layers) {
    const tallest = layer.reduce((most, box) => Math.max(most, box.height), 0);
    for (const box of layer)
      Object.assign(box, { x: box.x - left, y: height, height: box.block ? box.height : tallest });
    height += tallest + GRAPH.gapY;
  }
  for (const edge of edges) {
    const next = edge.isBack ? edge.through.at(-1) : edge.through[0];
    edge.port =
      Math.max(-0.35, Math.min(0.35, ((next ?? edge.to).x - edge.from.x) / edge.from.width)) * edge.from.width;
  }
  const bottoms = layers.map((layer) => layer.reduce((most, box) => Math.max(most, box.y + box.height), 0));
  return {
    boxes: [...boxes.values()],
    edges,
    bottoms,
    height,
    width: all.reduce((most, box) => Math.max(most, box.x + box.width / 2), 0) + 2 * GRAPH.gapX,
  };
}

const layoutOf = remembered((/** @type {IrLine[]} */ lines) =>
  remembered((/** @type {boolean} */ isDetailed) => layOut(lines, isDetailed)),
);

/** Until the reader has chosen, only a small graph shows its instructions. @type {boolean | undefined} */
let showsInstructions;

/** @param {Edge} edge @param {number[]} bottoms Of the layers. */
function edgePath({ from, to, isBack, through, port }, bottoms) {
  let [x, y] = [from.x + port, bottoms[from.layer]];
  let path = `M${x},${from.y + from.height}V${y}`;
  const curveTo = (
    /** @type {number} */ toX,
    /** @type {number} */ toY,
    /** @type {number} */ leave,
    /** @type {number} */ arrive,
  ) => {
    path += `C${x},${y + leave} ${toX},${toY - arrive} ${toX},${toY}`;
    [x, y] = [toX, toY];
  };
  const bend = GRAPH.gapY / 2;
  (isBack ? [...through].reverse() : through).forEach((box, index) => {
    if (isBack) curveTo(box.x, box.y + box.height, index ? -bend : bend, -bend);
    else curveTo(box.x, box.y, bend, bend);
    path += `V${(y = isBack ? box.y : box.y + box.height)}`;
  });
  const entry = to.x + Math.max(-0.3, Math.min(0.3, (x - to.x) / to.width)) * to.width;
  curveTo(entry, to.y - 1, isBack && through.length ? -1.3 * bend : bend, isBack ? 1.3 * bend : bend);
  return path;
}

/** A large picture is slow to make, so it is kept, and only its marks change. */
const pictureOf = remembered((/** @type {ReturnType<typeof layOut>} */ { boxes, edges, bottoms, width, height }) => {
  const arrow = svg(
    "marker",
    { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
    svg("path", { d: "M0,0L8,4L0,8Z" }),
  );
  const picture = svg(
    "svg",
    { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "The control-flow graph" },
    arrow,
  );
  Object.assign(picture.style, { maxWidth: `${width}px`, minWidth: `${width * 0.8}px` });
  for (const edge of edges) {
    picture.append(
      svg("path", {
        class: `edge ${edge.label} ${edge.isBack ? "back" : ""}`,
        d: edgePath(edge, bottoms),
        "marker-end": "url(#arrow)",
      }),
    );
  }
  const blocks = boxes.map(({ block, texts, x, y, width: boxWidth, height: boxHeight }) => {
    const lines = block?.lines ?? [];
    const rows = texts.map((text, index) =>
      svg("text", { x: GRAPH.padding, y: (index + 1) * GRAPH.lineHeight, class: index ? "" : "label" }, text),
    );
    const group = svg(
      "g",
      { class: "block", transform: `translate(${x - boxWidth / 2},${y})` },
      svg("rect", { width: boxWidth, height: boxHeight, rx: 6 }),
      ...rows,
      svg(
        "title",
        {},
        lines
          .slice(0, 30)
          .map((line) => line.text.trim())
          .join("\n"),
      ),
    );
    picture.append(
      pressable(group, `block-${block?.label}`, () => chooseIrLine(lines.find((line) => line.place) ?? lines[0])),
    );
    return { group, lines };
  });
  return { picture, blocks };
});

/** @param {IrLine[]} lines @returns {Child[]} */
function drawGraph(lines) {
  const isDetailed = showsInstructions ?? lines.length <= 28;
  const { picture, blocks } = pictureOf(layoutOf(lines)(isDetailed));
  for (const block of blocks)
    block.group.classList.toggle(
      "chosen",
      block.lines.some((line) => markPlace(line.place)),
    );
  return [
    h(
      ".toolbar",
      h("span.legend", h("span.key"), "true", h("span.key.false"), "false", h("span.key.back"), "back, in a loop"),
      checkbox("instructions", "Show the instructions", isDetailed, (isOn) => {
        showsInstructions = isOn;
        drawPage();
      }),
    ),
    scroller("graph", picture, picture),
  ];
}
