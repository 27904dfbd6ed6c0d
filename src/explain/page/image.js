// The map of the linked program in memory, and what happens to it when the system chooses where to load it.
"use strict";

/** An address like those that the kernel picks, or zero while the file's own addresses are shown. */
let loadAddress = 0;

/** @type {Record<ImageLayout["kind"], string>} */
const IMAGE_KINDS = {
  pie: "This is a position-independent executable (PIE): its addresses count from zero. At each start the kernel adds a random base to all of them (ASLR), so distances stay the same and an attacker cannot know where anything is.",
  shared:
    "This is a shared library: its addresses count from zero. Each process loads it at a random base of its own (ASLR), and all distances within it stay the same.",
  fixed:
    "This program is not position-independent, so it is always loaded at exactly these addresses. Randomization (ASLR) still moves its stack, its heap and its shared libraries.",
  relocatable: "This is still an object file. Its sections get their addresses in a later link.",
};

/** @type {Record<string, [tone: string, title: string]>} */
const SEGMENT_KINDS = {
  "r--": ["read", "Read only"],
  "r-x": ["run", "Code"],
  "rw-": ["write", "Writable"],
  rwx: ["run", "Writable code"],
};

/** @param {ImageLayout} image */
function movedBy(image) {
  return image.kind === "pie" || image.kind === "shared" ? loadAddress : 0;
}

/** @returns {number | undefined} */
function chosenAddress() {
  const instruction = leadingInstruction();
  if (instruction) return addressOf(instruction);
  const { linked } = chosen;
  if (!linked || linked.threadLocal) return undefined;
  return linked.address === undefined ? (linked.plt ?? linked.got) : parseInt(linked.address, 16);
}

/** A section's bar, with a stretch for each file. @param {LinkData} link @param {ImageSection} section @param {number} largest @param {number} [marked] */
function drawSectionBar(link, { address, size, members }, largest, marked) {
  const bar = h(".bar");
  // The square root keeps the small ones in sight.
  bar.style.width = `${Math.max(2, 100 * Math.sqrt(size / largest))}%`;
  for (let at = 0; at < members.length; at += 3) {
    const [file, start, length] = members.slice(at, at + 3);
    if (link.files[file].system || length * 400 < size) continue;
    const piece = withAttributes(h(".piece", length * 3 > largest && baseName(link.files[file].name)), {
      title: `${link.files[file].name}: ${counted(length, "byte")}`,
    });
    Object.assign(piece.style, { left: `${(100 * (start - address)) / size}%`, width: `${(100 * length) / size}%` });
    bar.append(piece);
  }
  if (marked !== undefined) bar.appendChild(h(".needle")).style.left = `${(100 * (marked - address)) / size}%`;
  return h(".track", bar);
}

/** @param {LinkData} link @param {ImageLayout} image @param {ImageLayout["segments"][0]} segment */
function drawSegment(link, image, segment) {
  const largest = image.sections.reduce((most, { size }) => Math.max(most, size), 1);
  const sections = image.sections.filter(
    ({ address }) => address >= segment.address && address < segment.address + segment.size,
  );
  const [tone, title] = SEGMENT_KINDS[segment.permissions] ?? ["read", segment.permissions];
  const marked = chosenAddress() ?? -1;
  const rows = sections.map((section) => {
    const holds = marked >= section.address && marked < section.address + section.size;
    return h(
      holds ? ".section.chosen" : ".section",
      h("span.code.number.address", hex(section.address + movedBy(image))),
      cell(".code", section.name),
      drawSectionBar(link, section, largest, holds ? marked : undefined),
      h("span.number.dim", section.size.toLocaleString("en")),
      holds
        ? h("b.here", `◂ ${movedBy(image) ? "" : "the selection, "}at ${hex(marked + movedBy(image))}`)
        : cell(".dim", sectionMeaning(section.name)),
    );
  });
  const isSealed = sections.length > 0 && sections.every(({ relro }) => relro);
  return h(
    `.segment.${tone}`,
    h(".title", h("b", title), h("code", segment.permissions), isSealed && h("small", "read only once loaded")),
    h(".sections", ...rows),
  );
}

/** @param {LinkData} link @param {ImageLayout} image @returns {Child[]} */
function drawImage(link, image) {
  const loadAt = (/** @type {number} */ address) => {
    loadAddress = address;
    drawPage();
  };
  const randomBase = () =>
    (image.kind === "pie" ? 0x555500000000 : 0x7f0000000000) + Math.floor(Math.random() * 2 ** 20) * 0x10000;
  const canMove = image.kind === "pie" || image.kind === "shared";
  return [
    h("p.caption", IMAGE_KINDS[image.kind]),
    h(
      ".toolbar",
      canMove &&
        button(
          "randomize",
          "",
          () => loadAt(randomBase()),
          loadAddress ? "Start it again" : "Start it at a random base",
        ),
      canMove && loadAddress > 0 && button("unload", "", () => loadAt(0), "Back to the file's addresses"),
      canMove && loadAddress > 0 && h("span.dim", "An example base: ", h("code", hex(loadAddress))),
      h("span.legend", h("span.swatch"), "from your files"),
    ),
    scroller(
      "image",
      image,
      h(
        movedBy(image) ? ".image.moved" : ".image",
        ...image.segments.map((segment) => drawSegment(link, image, segment)),
      ),
    ),
  ];
}
