/** A secret file's values that are too short or plain to hide everywhere: they are hidden beside their name, or alone on a line. */

import { AnchorScanner } from "./anchors.ts";
import { endOf, isAlphanumeric, type RedactionRule, type Sink } from "./rule.ts";

const MAX_SETTINGS = 1000;
const LINK = /["']? {0,40}[=:]>? {0,40}["']?/y;
const LINE_END = /[ \r]{0,200}(?:\n|$)/y;

function settingRule(name: string, value: string): RedactionRule {
  return {
    anchors: value.length >= 4 ? [name, value] : [name],
    check(text, at, anchor, sink) {
      const start = anchor === value ? at : endOf(LINK, text, at + name.length);
      const end = start + value.length;
      if (!text.startsWith(value, start) || isAlphanumeric(text.charCodeAt(end))) return at;
      LINE_END.lastIndex = end;
      const before = text[at - 1] ?? "\n";
      if (anchor === value ? before === "\n" && LINE_END.test(text) : !/\w/.test(before))
        sink.hide(start, end, "secret-file");
      return at;
    },
  };
}

export class KnownSettings {
  readonly #rules = new Map<string, RedactionRule>();
  #scanner: AnchorScanner | undefined;

  get count(): number {
    return this.#rules.size;
  }

  add(name: string, value: string): void {
    const key = `${name}=${value}`;
    if (this.#rules.has(key) || this.count >= MAX_SETTINGS) return;
    this.#rules.set(key, settingRule(name, value));
    this.#scanner = undefined;
  }

  scan(text: string, sink: Sink): void {
    if (this.count === 0) return;
    this.#scanner ??= new AnchorScanner([...this.#rules.values()]);
    this.#scanner.scan(text, sink);
  }
}
