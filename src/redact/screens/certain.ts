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

/** For an animation, `scan` every frame before the first `apply`: a key is then covered while it is typed, too. */
export class CertainRedactor {
  readonly #anchors = new AnchorScanner([...vendorRules, ...privateKeyRules]);
  readonly #fragments = new Fragments();

  /** How many secrets it has found. */
  get count(): number {
    return this.#fragments.count;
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
