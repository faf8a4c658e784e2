/**
 * The values of a secret file that are too short or ordinary to hide everywhere, such as `staging`. Each is hidden where
 * it is assigned to its own name, or stands alone on a line.
 */

import { matchAt } from "../base/regex.ts";
import { LiteralIndex } from "./literal-index.ts";
import { endOf, isAlphanumeric, type Sink } from "./rule.ts";

const MAX_SETTINGS = 1000;
const MIN_LONE_LENGTH = 4;
const OPERATOR = /["']? {0,40}[=:]>? {0,40}["']?/y;
const LINE_END = /[ \r]{0,200}(?:\n|$)/y;

export class KnownSettings {
  count = 0;
  /** By a name, the values that it has had. A value that is hidden alone on a line is also its own entry. */
  readonly #values = new LiteralIndex<Set<string>>([MIN_LONE_LENGTH, 3]);

  add(name: string, value: string): void {
    if (this.#values.get(name)?.has(value) || this.count >= MAX_SETTINGS) return;
    this.count++;
    for (const key of value.length >= MIN_LONE_LENGTH ? [name, value] : [name])
      this.#values.set(key, (this.#values.get(key) ?? new Set()).add(value));
  }

  scan(text: string, sink: Sink): void {
    this.#values.search(text, (keyStart, keyEnd, values) => {
      const before = text[keyStart - 1] ?? "\n";
      if (/\w/.test(before)) return;
      for (const value of values) {
        const isLone = value === text.slice(keyStart, keyEnd);
        const start = isLone ? keyStart : endOf(OPERATOR, text, keyEnd);
        const end = start + value.length;
        if (!text.startsWith(value, start) || isAlphanumeric(text.charCodeAt(end))) continue;
        if (!isLone || (before === "\n" && matchAt(LINE_END, text, end))) sink.hide(start, end, "secret-file");
      }
    });
  }
}
