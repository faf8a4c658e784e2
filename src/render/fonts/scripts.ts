/** The scripts whose text is shaped. Each has a bundled Noto Sans font of its name. */

export interface ShapedScript {
  readonly name: string;
  /**
   * What is shaped and fitted to its cells as one piece. A `joined` letter is like a `cell`, but its form depends on the
   * cells beside it. A `word` is for scripts whose letters merge, change places or differ greatly in width.
   */
  readonly unit: "cell" | "joined" | "word";
  /** The first and last code point of each of its Unicode blocks. */
  readonly blocks: readonly (readonly [first: number, last: number])[];
}

const script = (name: string, unit: ShapedScript["unit"], ...blocks: ShapedScript["blocks"]): ShapedScript => ({
  name,
  unit,
  blocks,
});

export const SCRIPTS = [
  script("Hebrew", "cell", [0x590, 0x5ff], [0xfb1d, 0xfb4f]),
  script("Arabic", "joined", [0x600, 0x6ff], [0x750, 0x77f], [0x870, 0x8ff], [0xfb50, 0xfdff], [0xfe70, 0xfefc]),
  script("Devanagari", "word", [0x900, 0x97f], [0xa8e0, 0xa8ff]),
  script("Bengali", "word", [0x980, 0x9ff]),
  script("Gurmukhi", "word", [0xa00, 0xa7f]),
  script("Gujarati", "word", [0xa80, 0xaff]),
  script("Oriya", "word", [0xb00, 0xb7f]),
  script("Tamil", "word", [0xb80, 0xbff]),
  script("Telugu", "word", [0xc00, 0xc7f]),
  script("Kannada", "word", [0xc80, 0xcff]),
  script("Malayalam", "word", [0xd00, 0xd7f]),
  script("Sinhala", "word", [0xd80, 0xdff]),
  script("Thai", "cell", [0xe00, 0xe7f]),
  script("Lao", "cell", [0xe80, 0xeff]),
  script("Myanmar", "word", [0x1000, 0x109f], [0xa9e0, 0xa9ff], [0xaa60, 0xaa7f]),
  script("Ethiopic", "word", [0x1200, 0x139f], [0x2d80, 0x2ddf], [0xab00, 0xab2f]),
  script("Khmer", "word", [0x1780, 0x17ff], [0x19e0, 0x19ff]),
];

/** The script of a cell's first character, if it is one of SCRIPTS. */
export function scriptOf(text: string): ShapedScript | undefined {
  const code = text.charCodeAt(0);
  // Latin, symbols, box drawing, CJK and emoji, which are most text, need no search.
  if (!(code >= 0x590) || (code >= 0x2000 && code < 0x2d80) || (code >= 0x2de0 && code < 0xa8e0)) return undefined;
  if (code >= 0xac00 && code < 0xfb1d) return undefined;
  return SCRIPTS.find(({ blocks }) => blocks.some(([first, last]) => code >= first && code <= last));
}

/** The zero-width joiner. In a Glyph's text it marks a side on which an Arabic letter joins the next cell. */
export const JOINER = "\u200d";
