// The pieces that every view is made of. Text from the report only ever becomes text nodes and attribute values.
"use strict";

/** @typedef {Node | string | null | false | undefined} Child */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
function fill(element, children) {
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} shape A tag and its classes, like "span.dim.code"; a div if there is no tag.
 * @param {...Child} children
 */
function h(shape, ...children) {
  const [tag, ...classes] = shape.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  return fill(element, children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number | boolean>} attributes
 */
function withAttributes(element, attributes) {
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {...Child} children
 */
function svg(tag, attributes, ...children) {
  return fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} id Lets it keep the focus when the page is drawn again.
 * @param {string} shape
 * @param {() => void} act
 * @param {...Child} children
 */
function button(id, shape, act, ...children) {
  const element = withAttributes(h(`button${shape}`, ...children), { id, type: "button" });
  element.addEventListener("click", act);
  return element;
}

/**
 * Makes a part of a picture work like a button.
 * @template {Element} T
 * @param {T} element
 * @param {string} id
 * @param {() => void} act
 */
function pressable(element, id, act) {
  element.addEventListener("click", act);
  element.addEventListener("keydown", (event) => {
    if (!["Enter", " "].includes(/** @type {KeyboardEvent} */ (event).key)) return;
    event.preventDefault();
    act();
  });
  return withAttributes(element, { id, tabindex: 0, role: "button" });
}

/**
 * @param {string} id
 * @param {string} label
 * @param {{value: number, text: string, group?: string}[]} choices
 * @param {number} chosen
 * @param {(value: number) => void} choose
 */
function dropdown(id, label, choices, chosen, choose) {
  const select = withAttributes(document.createElement("select"), { id });
  /** @type {Map<string, HTMLElement>} */
  const groups = new Map();
  for (const { value, text, group } of choices) {
    if (group && !groups.has(group)) groups.set(group, withAttributes(h("optgroup"), { label: group }));
    (groups.get(group ?? "") ?? select).append(new Option(clip(text, 110), String(value)));
  }
  select.append(...groups.values());
  select.value = String(chosen);
  select.addEventListener("change", () => choose(Number(select.value)));
  return h("label.field", h("span", label), select);
}

/**
 * @param {string} id
 * @param {string} label
 * @param {boolean} isOn
 * @param {(isOn: boolean) => void} change
 */
function checkbox(id, label, isOn, change) {
  const input = withAttributes(document.createElement("input"), { id, type: "checkbox" });
  input.checked = isOn;
  input.addEventListener("change", () => change(input.checked));
  return h("label.field", input, label);
}

/**
 * A cell of a table's row, which shows all of a long text when it is pointed at.
 * @param {string} shape
 * @param {string} text
 */
function cell(shape, text) {
  const element = h(`span${shape}`, text);
  if (text.length > 16) element.title = text;
  return element;
}

/** @param {string} text @param {"good" | "bad" | "warn" | "plain"} tone */
function chip(text, tone) {
  return h(`span.chip.${tone}`, text);
}

/** A number over a bar. @param {string} text @param {number} fraction */
function meter(text, fraction) {
  const element = h("span.meter", text);
  element.style.setProperty("--fill", `${Math.min(100, 100 * (fraction || 0))}%`);
  return element;
}

/** @param {number} depth @param {boolean | null} isOpen Null for a row with nothing below it. */
function twig(depth, isOpen) {
  const element = h(isOpen === null ? "span.twig" : "span.twig.folds", isOpen === null ? "" : isOpen ? "▾" : "▸");
  element.style.marginLeft = `${Math.min(depth, 200) * 14}px`;
  return element;
}

/** @param {string} text */
function notice(text) {
  return h("p.notice", text);
}

/** @param {string} text @param {number} length */
function clip(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {number} value */
function hex(value) {
  return value < 0 ? `-0x${(-value).toString(16)}` : `0x${value.toString(16)}`;
}

/** @param {string} digits Two for each byte. */
function spacedBytes(digits) {
  return digits.replace(/..(?!$)/g, "$& ");
}

/** @param {number} count @param {string} one @param {string} [many] */
function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** @param {number} nanoseconds */
function milliseconds(nanoseconds) {
  return `${(nanoseconds / 1e6).toFixed(nanoseconds < 1e6 ? 3 : 2)} ms`;
}

const ROW_HEIGHT = 22;

/**
 * What is to be done once the elements that are being made are in the document.
 * @type {(() => void)[]}
 */
const afterDrawing = [];

/**
 * Where each scrolling area was, so that drawing the page again moves nothing.
 * @type {Map<string, {subject: unknown, top: number, left: number, cursor: number}>}
 */
const positions = new Map();

/** Whether the selection has changed since the page was last drawn, and in which area. */
const lastChange = { isNew: true, area: "" };

/**
 * @param {HTMLElement} area
 * @param {string} id
 * @param {unknown} subject When this changes, the area starts from its top again.
 * @param {() => void} reveal Brings the selection into view.
 */
function keepPosition(area, id, subject, reveal) {
  const known = positions.get(id);
  const position = known && known.subject === subject ? known : { subject, top: 0, left: 0, cursor: -1 };
  positions.set(id, position);
  area.id = id;
  const remember = () => {
    if (area.isConnected) Object.assign(position, { top: area.scrollTop, left: area.scrollLeft });
  };
  area.addEventListener("scroll", remember);
  area.addEventListener(
    "click",
    () => {
      lastChange.area = id;
    },
    true,
  );
  afterDrawing.push(() => {
    area.scrollTo(position.left, position.top);
    if (position !== known || (lastChange.isNew && lastChange.area !== id)) reveal();
    remember();
  });
  return position;
}

/**
 * An area for a picture or for prose, which scrolls to what is marked in it.
 * @param {string} id
 * @param {unknown} subject
 * @param {...Child} children
 */
function scroller(id, subject, ...children) {
  const area = withAttributes(h(".scroller", ...children), { tabindex: 0 });
  keepPosition(area, id, subject, () => {
    const marked = area.querySelector(":not(path).chosen") ?? area.querySelector(":not(path).related");
    if (!marked) return;
    const [inner, outer] = [marked.getBoundingClientRect(), area.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom)
      area.scrollTop += inner.top - outer.top - outer.height / 3;
    if (inner.left < outer.left || inner.right > outer.right)
      area.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  });
  return area;
}

/** @typedef {"chosen" | "related" | ""} Mark */

/**
 * @template Row
 * @typedef {object} ListOptions
 * @property {string} id
 * @property {string} label
 * @property {unknown} subject
 * @property {Row[]} rows
 * @property {(row: Row) => Child[]} draw
 * @property {(row: Row) => Mark} [mark]
 * @property {(row: Row) => string} [classes]
 * @property {(row: Row) => void} [pick]
 * @property {(row: Row, open?: boolean) => void} [fold]
 * @property {[heading: string, width: string][]} [columns] Without them, rows are as wide as their text.
 * @property {string} [empty] What to say if there are no rows.
 */

/**
 * A list of any length: only the rows in sight are elements.
 * @template Row
 * @param {ListOptions<Row>} options
 */
function list(options) {
  const { id, rows, columns } = options;
  if (!rows.length) return notice(options.empty ?? "There is nothing here.");
  const canvas = h(".canvas");
  canvas.style.height = `${rows.length * ROW_HEIGHT}px`;
  const area = withAttributes(h(".rows", canvas), { tabindex: 0, role: "listbox", "aria-label": options.label });

  const scrollTo = (/** @type {number} */ index, /** @type {number} */ margin) => {
    const top = index * ROW_HEIGHT;
    if (top < area.scrollTop) area.scrollTop = top - margin;
    if (top + ROW_HEIGHT > area.scrollTop + area.clientHeight)
      area.scrollTop = top + ROW_HEIGHT - area.clientHeight + margin;
    position.top = area.scrollTop;
  };
  const position = keepPosition(area, id, options.subject, () => {
    const marks = rows.map((row) => options.mark?.(row));
    const index = marks.includes("chosen") ? marks.indexOf("chosen") : marks.indexOf("related");
    if (index >= 0)
      scrollTo((position.cursor = index), Math.floor((area.clientHeight * 0.6) / ROW_HEIGHT) * ROW_HEIGHT);
  });

  const drawRow = (/** @type {number} */ index) => {
    const row = rows[index];
    const mark = options.mark?.(row) ?? "";
    const element = fill(h(".row"), options.draw(row));
    element.className += ` ${mark} ${options.classes?.(row) ?? ""}${index === position.cursor ? " cursor" : ""}`;
    element.style.top = `${index * ROW_HEIGHT}px`;
    return withAttributes(element, { id: `${id}-${index}`, role: "option", "aria-selected": mark === "chosen" });
  };
  let drawnFrom = -1;
  const drawRows = () => {
    // Rows are drawn in blocks, so that a short scroll replaces nothing.
    const first = Math.max(0, Math.floor(area.scrollTop / ROW_HEIGHT / 20) * 20 - 20);
    if (first === drawnFrom) return;
    drawnFrom = first;
    const count = Math.min(rows.length - first, Math.ceil(window.innerHeight / ROW_HEIGHT) + 50);
    canvas.replaceChildren(...Array.from({ length: Math.max(count, 0) }, (_, offset) => drawRow(first + offset)));
    if (position.cursor >= 0) area.setAttribute("aria-activedescendant", `${id}-${position.cursor}`);
  };
  afterDrawing.push(() => {
    drawRows();
    area.scrollLeft = position.left;
  });
  area.addEventListener("scroll", drawRows);

  const moveTo = (/** @type {number} */ index) => {
    scrollTo((position.cursor = Math.max(0, Math.min(rows.length - 1, index))), 0);
    lastChange.area = id;
    options.pick?.(rows[position.cursor]);
    drawnFrom = -1;
    if (area.isConnected) drawRows();
  };
  area.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const element = target.closest(".row");
    // Text is being selected, to be copied.
    if (!element || window.getSelection()?.isCollapsed === false) return;
    const index = Number(element.id.slice(id.length + 1));
    position.top = area.scrollTop;
    if (options.fold && target.closest(".folds")) options.fold(rows[(position.cursor = index)]);
    else moveTo(index);
  });
  area.addEventListener("keydown", (event) => {
    const page = Math.floor(area.clientHeight / ROW_HEIGHT) - 1;
    /** @type {Record<string, number>} */
    const moves = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: rows.length,
      Home: -rows.length,
      Enter: 0,
      " ": 0,
    };
    const row = rows[position.cursor];
    if (event.key in moves) moveTo(position.cursor + moves[event.key]);
    else if (options.fold && row !== undefined && /^Arrow/.test(event.key))
      options.fold(row, event.key === "ArrowRight");
    else return;
    event.preventDefault();
  });

  if (!columns) return h(".list.code", area);
  const headings = columns.map(([heading]) => h(heading.startsWith(" ") ? "span.number" : "span", heading.trim()));
  const table = h(".list.table", h(".headings", ...headings), area);
  table.style.setProperty("--columns", columns.map(([, width]) => width).join(" "));
  return table;
}

/**
 * The rows of a tree that no folded row hides.
 * @template {{depth: number}} Row
 * @param {Row[]} rows In preorder.
 * @param {(row: Row) => boolean} isOpen
 */
function unfolded(rows, isOpen) {
  let hiddenBelow = Infinity;
  return rows.filter((row) => {
    if (row.depth > hiddenBelow) return false;
    hiddenBelow = isOpen(row) ? Infinity : row.depth;
    return true;
  });
}
