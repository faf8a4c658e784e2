/** Decides, one code point at a time, where grapheme clusters end and how many cells they take. */

import type { IUnicodeVersionProvider } from "@xterm/headless";
import { Kind } from "./character-kind.ts";
import { KIND_RUNS } from "./unicode-table.ts";

let kinds: Uint8Array | undefined;

function kindOf(code: number): number {
  if (code < 0x7f) return (code >= 0x30 && code <= 0x39) || code === 0x23 || code === 0x2a ? Kind.narrowEmoji : 0;
  if (!kinds) {
    kinds = new Uint8Array(0x110000);
    let start = 0;
    for (const run of KIND_RUNS.trim().split(/\s/)) {
      const end = start + Number.parseInt(run.slice(1), 36);
      // Pages that are never written take no memory.
      if (run[0] !== "0") kinds.fill(Number(run[0]), start, end);
      start = end;
    }
  }
  return kinds[code] ?? Kind.narrow;
}

/** The cells that each Kind takes by itself, as in wcwidth(3). */
const OWN_WIDTH = [1, 2, 0, 1, 1, 2, 2, 1, 0, 0] as const;

/** How the cluster so far ends, which decides what may join it. */
const Ending = { text: 0, emoji: 1, joinedEmoji: 2, halfFlag: 3 } as const;

/** Marks past this many code points start a cell of their own, which bounds the size of a cell. */
const MAX_CLUSTER_LENGTH = 32;

/** xterm.js reads the low three bits, and passes the whole value back as `preceding` with the next code point. */
function pack(width: number, joins: boolean, ending: number, length: number): number {
  return (length << 5) | (ending << 3) | (width << 1) | (joins ? 1 : 0);
}

/** The cells that a code point takes by itself. */
export function cellWidth(code: number): 0 | 1 | 2 {
  return OWN_WIDTH[kindOf(code)] ?? 1;
}

export class WidthProvider implements IUnicodeVersionProvider {
  readonly version = "trec";
  /** Mode 2027. When off, each code point takes its own width, as in terminals that know no clusters. */
  clusters = true;

  readonly wcwidth = cellWidth;

  charProperties(code: number, preceding: number): number {
    const kind = kindOf(code);
    if (kind === Kind.narrow) return pack(1, false, Ending.text, 1);
    const own = OWN_WIDTH[kind] ?? 1;
    const width = (preceding >> 1) & 3;
    const ending = this.clusters ? (preceding >> 3) & 3 : Ending.text;
    const length = (preceding >> 5) + 1;
    const isEmoji = kind === Kind.narrowEmoji || kind === Kind.wideEmoji || kind === Kind.skinTone;

    if (length > MAX_CLUSTER_LENGTH) return pack(own || 1, false, Ending.text, 1);
    if (own === 0) {
      if (ending !== Ending.emoji) return pack(width, true, Ending.text, length);
      const next = kind === Kind.joiner ? Ending.joinedEmoji : Ending.emoji;
      return pack(kind === Kind.emojiSelector ? 2 : width, true, next, length);
    }
    if (kind === Kind.skinTone && ending === Ending.emoji) return pack(2, true, Ending.emoji, length);
    if (isEmoji && code > 0x7f && ending === Ending.joinedEmoji) return pack(2, true, Ending.emoji, length);
    if (kind === Kind.flagLetter && ending === Ending.halfFlag) return pack(2, true, Ending.text, length);
    if (kind === Kind.spacingMark && this.clusters && width === 1) return pack(2, true, Ending.text, length);
    return pack(own, false, isEmoji ? Ending.emoji : kind === Kind.flagLetter ? Ending.halfFlag : Ending.text, 1);
  }
}
