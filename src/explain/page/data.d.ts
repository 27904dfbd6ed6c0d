// The data that `quern explain` writes, for the page and with --json. Times are in nanoseconds.

/** In the page, the N of the script element "part-N" that holds it. Null if the build did not get so far. */
type Part<T> = T | number | null;

/** A line of one of a unit's files: the file's base plus the line's number. Zero is none. */
type Place = number;

type StageName = "text" | "preprocessing" | "front" | "middle" | "back" | "link";

interface ReportData {
  version: number;
  command: string;
  target: string;
  succeeded: boolean;
  /** What each of nm's letters means. */
  letters: Record<string, string>;
  sources: SourceData[];
  units: UnitData[];
  messages: MessageData[];
  link: Part<LinkData>;
}

interface MessageData {
  stage: StageName;
  error: boolean;
  text: string;
  lines: [source: number, line: number][];
}

interface SourceData {
  path: string;
  lineCount: number;
  /** Null for a system header. */
  text: Part<TextData>;
}

interface TextData {
  /** After phase 1. Offsets into it count UTF-16 code units. */
  text: string;
  charset: string;
  /** The file starts with a byte-order mark. */
  mark: boolean;
  lineEnds: "LF" | "CRLF" | "CR";
  firstBytes: string;
  converted: [line: number, before: string][];
  /** Three numbers each: the gap before it, its length and its class. */
  tokens: number[];
  /** The lines that end with a backslash. */
  splices: number[];
}

interface UnitData {
  name: string;
  /** What LinkedFile.object calls it, or -1. */
  objectNumber: number;
  files: [base: Place, source: number][];
  failedStage: StageName | null;
  preprocessing: Part<PreprocessingData>;
  front: Part<FrontData>;
  middle: Part<{ functions: FunctionData[] }>;
  object: Part<ObjectData>;
  placement: Part<PlacedSection[]>;
}

interface PreprocessingData {
  /** In preorder. */
  includes: IncludeData[];
  branches: BranchData[];
  definitions: MacroDefinition[];
  macros: MacroUse[];
  literals: LiteralData[];
}

interface IncludeData {
  depth: number;
  path: string;
  system: boolean;
  from: Place;
  outcome: "read" | "guard" | "once";
  guard?: string;
  ownTokens: number;
  tokens: number;
  ownTime: number;
  time: number;
}

/** "late" is a branch after the one that was taken. */
type BranchData = [
  place: Place,
  end: Place,
  depth: number,
  text: string,
  outcome: "true" | "false" | "late" | "else",
  definitions: number[],
];

type MacroDefinition = [name: string, kind: "undefined" | "defined" | "built-in", text: string, place: Place];

interface MacroUse {
  place: Place;
  /** Present if its arguments end on a later line. */
  lastPlace?: Place;
  call: string;
  /** Each replaces a part of the text that the one before it left. */
  steps: [definition: number, start: number, length: number, replacement: string][];
  cutShort?: boolean;
}

interface LiteralData {
  place: Place;
  pieces: string[];
  size: number;
  unitSize: number;
  bytes: string;
}

interface FrontData {
  strings: string[];
  definitions: DefinitionData[];
  templateCount: number;
  templateTime: number;
  /** The costliest first. */
  templates: TemplateData[];
}

interface DefinitionData {
  name: string;
  kind: "function" | "variable";
  place: Place;
  system: boolean;
  /** Five numbers each, in preorder: depth; kind, detail and type as strings; its place less that of the one before. */
  nodes: number[];
  cutShort: boolean;
}

interface TemplateData {
  name: string;
  kind: string;
  usedAt: Place;
  place: Place;
  ownTime: number;
  time: number;
}

interface Named {
  name: string;
  demangled?: string;
}

interface FunctionData extends Named {
  place: Place;
  /** In FrontData.definitions, or -1. */
  definition: number;
  passesRun: number;
  /** Every line that any version has, in the order in which the steps bring them in. */
  lines: string;
  /** For each of those, its place less that of the one before. */
  places: number[];
  /** The first is lowering. Passes that changed nothing have none. */
  steps: StepData[];
}

interface StepData {
  pass: string;
  /** Two numbers each: where to copy from in the version before, or -1 for new lines; and how many lines. */
  edits: number[];
  notes: [reason: "left out" | "never read" | "unused" | "promoted" | "unreachable", subject: string, place: Place][];
}

interface ObjectData {
  strings: string[];
  sections: SectionData[];
  /** The whole symbol table. Those that nm does not list have no letter. */
  symbols: ObjectSymbol[];
}

interface SectionData {
  index: number;
  name: string;
  size: number;
  alignment: number;
  permissions: string;
  bytes: string;
  /** Five numbers each: offset, size, type as a string, symbol and addend. */
  relocations: number[];
  /** Three numbers for each instruction: length, text as a string, and its place less that of the one before. */
  code?: number[];
}

interface ObjectSymbol extends Named {
  letter: string;
  section: number;
  offset: number;
  size: number;
  place: Place;
  definition: number;
}

interface PlacedSection {
  index: number;
  output: string;
  /** Absent if the linker merges the section's pieces with others. */
  address?: number;
  /** Present if relocations changed them. */
  bytes?: string;
}

interface LinkData {
  files: LinkedFile[];
  symbols: LinkedSymbol[];
  image: ImageLayout | null;
}

interface LinkedFile {
  name: string;
  kind: "object" | "member" | "shared";
  system: boolean;
  object: number;
  /** The symbol that a member was taken from its archive for. */
  takenFor: string;
}

interface LinkedSymbol extends Named {
  state: "defined" | "discarded" | "provided" | "dynamic" | "weak" | "missing";
  /** The file that supplies it, or -1. */
  file: number;
  local: boolean;
  size: number;
  /** The files in which it is undefined. */
  users: number[];
  /** Other files that define it. */
  rivals?: number[];
  letter?: string;
  section?: string;
  offset?: number;
  version?: string;
  threadLocal?: boolean;
  /** In hexadecimal. */
  address?: string;
  output?: string;
  plt?: number;
  got?: number;
}

interface ImageLayout {
  kind: "pie" | "fixed" | "shared" | "relocatable";
  entry: number;
  interpreter: string;
  segments: { address: number; size: number; fileSize: number; permissions: string }[];
  sections: ImageSection[];
  needed: { name: string; file: number }[];
  relocations: { type: string; count: number }[];
}

interface ImageSection {
  name: string;
  address: number;
  size: number;
  /** It is made read-only once the program is loaded. */
  relro: boolean;
  /** Three numbers each: file, address and size. */
  members: number[];
}
