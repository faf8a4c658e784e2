/** Covers only what is certainly a secret, a vendor's key or a private key, on screens that become pictures. */

import type { Frame } from "../../screen/frame.ts";
import { AnchorScanner } from "../anchors.ts";
import { Marks } from "../marks.ts";
import { settle } from "../ranges.ts";
import type { SecretMatch } from "../rule.ts";
import { privateKeyRules } from "../rules/blocks.ts";
import { vendorRules } from "../rules/vendors.ts";
import { Fragments } from "./fragments.ts";
import { asOne, readings, toMasks } from "./passages.ts";
import { maskCells, type RowText, rowText } from "./row.ts";

const NO_NUMBERS = new Marks();

const KEY_PART = /-(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY|(?<![A-Za-z\d+/])[A-Za-z\d+/]{32,76}(?![A-Za-z\d+/])/g;
const ESCAPE_SEQUENCE = /\x1b\[[0-?]*[@-~]/g;
/** More lines than any private key has. */
const MAX_KEY_LINES = 200;
/** Longer than any match of KEY_PART, with the escape sequences in it. */
const MAX_PART_LENGTH = 200;

/** For an animation, `scan` every frame before the first `apply`: a key is then covered while it is typed, too. */
export class CertainRedactor {
  readonly #anchors = new AnchorScanner([...vendorRules, ...privateKeyRules]);
  readonly #fragments = new Fragments();

  /** Learns the lines of private keys from a program's output. A screen may show them without their `BEGIN` line. */
  scanOutput(chunks: Iterable<Buffer>): void {
    let [rest, linesLeft] = ["", 0];
    for (const chunk of chunks) {
      const text = rest + chunk.toString("latin1");
      // The last line may go on in the next chunk, and is read again with it.
      rest = text.slice(Math.max(text.lastIndexOf("\n") + 1, text.length - MAX_PART_LENGTH));
      if (linesLeft === 0 && !text.includes("PRIVATE KEY")) continue;
      for (const [part, edge] of text.replace(ESCAPE_SEQUENCE, " ").matchAll(KEY_PART)) {
        if (edge) linesLeft = edge === "BEGIN" ? MAX_KEY_LINES : 0;
        else if (linesLeft > 0) {
          linesLeft--;
          this.#fragments.add(part, "private-key");
        }
      }
    }
  }

  /** Learns the secrets of a frame. */
  scan(frame: Frame): void {
    this.#find(frame.lines.map(rowText));
  }

  /** The frame with its secrets, and pieces of those learnt so far, covered cell for cell. Itself if it has none. */
  apply(frame: Frame): Frame {
    const rows = frame.lines.map(rowText);
    const masks = this.#find(rows);
    if (masks.length === 0) return frame;
    const lines = frame.lines.map((line, y) => {
      const { text, columns } = rows[y] as RowText;
      const own = masks.filter((mask) => mask.y === y);
      return own.length > 0 ? { ...line, cells: maskCells(line.cells, columns, settle(text, own), NO_NUMBERS) } : line;
    });
    return { ...frame, lines };
  }

  #find(rows: readonly RowText[]) {
    return readings(rows).flatMap((passages) => {
      const whole = asOne(passages);
      const found: SecretMatch[] = [];
      const hide = (start: number, end: number, rule: string) => void found.push({ start, end, rule });
      const learn = (value: string, rule: string) => this.#fragments.add(value, rule);
      const hideEverywhere = (start: number, end: number, rule: string) => {
        hide(start, end, rule);
        learn(whole.text.slice(start, end), rule);
      };
      this.#anchors.scan(whole.text, { hide, hideEverywhere, learn, learnSetting() {}, doubt() {} });
      return toMasks(whole, [...found, ...this.#fragments.find(whole.text)]);
    });
  }
}
