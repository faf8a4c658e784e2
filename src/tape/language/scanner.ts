/** Reads the words, strings, numbers and regular expressions of a tape. The parser says which it wants next. */

import { MAX_DELAY_MS } from "../../base/ranges.ts";
import type { Mistake } from "../../block/parse.ts";
import { compileGoRegex } from "./go-regex.ts";

/** Thrown to give up on a command. */
export class TapeMistake extends Error {
  readonly mistake: Mistake;

  constructor(mistake: Mistake) {
    super(mistake.message);
    this.mistake = mistake;
  }
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000 };
const NUMBER = /-?(?:\d+\.?\d*|\.\d+)/y;
/** As in VHS, these have no escapes. */
const PLAIN_STRING = /"[^"]*"|'[^']*'|`[^`]*`/y;
const ESCAPED_STRING = /\$"(?:[^"\\]|\\.)*"/y;
const REGEX = /\/(?:[^/\\]|\\.)*\/(?:[imsu]+(?!\S))?/y;

export class Scanner {
  readonly lines: readonly string[];
  line = 0;
  column = 0;

  constructor(lines: readonly string[]) {
    this.lines = lines;
  }

  get text(): string {
    return this.lines[this.line] ?? "";
  }

  fail(message: string, hint: string, column = this.column): never {
    throw new TapeMistake({ line: this.line, column, message, hint });
  }

  moveToLine(line: number): void {
    [this.line, this.column] = [line, 0];
  }

  /** Moves past blanks, comments and line ends. False at the end of the tape. */
  findCommand(): boolean {
    while (this.line < this.lines.length && !this.hasMore()) this.moveToLine(this.line + 1);
    return this.line < this.lines.length;
  }

  /** Moves past blanks, and tells whether the line has more than a comment. */
  hasMore(): boolean {
    this.take(/\s*/y);
    return this.column < this.text.length && this.text[this.column] !== "#";
  }

  /** Takes what a sticky regular expression matches right here. */
  take(pattern: RegExp): string | undefined {
    const found = this.peek(pattern);
    this.column += found?.length ?? 0;
    return found;
  }

  peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.column;
    return pattern.exec(this.text)?.[0];
  }

  /** Takes what the expression matches after any blanks. */
  next(pattern: RegExp): string | undefined {
    return this.hasMore() ? this.take(pattern) : undefined;
  }

  string(): string | undefined {
    const plain = this.next(PLAIN_STRING);
    if (plain !== undefined) return plain.slice(1, -1);
    const start = this.column;
    const escaped = this.take(ESCAPED_STRING);
    if (escaped === undefined) {
      const quote = this.peek(/["'`]|\$"/y)?.at(-1);
      return quote && this.fail("The string is not closed.", `End it with ${quote} on the same line.`);
    }
    try {
      return JSON.parse(escaped.slice(1));
    } catch {
      return this.fail("The string has an unknown escape.", String.raw`Write \n, \t, \", \\ or \u001b.`, start);
    }
  }

  /** A string, or text up to the next blank. */
  value(what: string): string {
    return this.string() ?? this.next(/\S+/y) ?? this.fail(`${what} is missing.`, "Write it on the same line.");
  }

  number(what: string, least: number, most: number, isWhole = false): number {
    this.hasMore();
    const start = this.column;
    const value = Number(this.take(NUMBER));
    if (value >= least && value <= most && (!isWhole || Number.isInteger(value))) return value;
    return this.fail(
      `${what} is not valid.`,
      `Write a ${isWhole ? "whole " : ""}number from ${least} to ${most}.`,
      start,
    );
  }

  /** A number without a unit counts seconds. */
  timeMs(): number {
    this.hasMore();
    const start = this.column;
    const amount = Number(this.take(NUMBER));
    const unit = this.take(/ *(?:ms|s|m)(?![a-z])/y)?.trim() ?? "s";
    const ms = amount * (UNIT_MS[unit] as number);
    if (ms >= 0 && ms <= MAX_DELAY_MS && !this.peek(/[a-z]/y)) return ms;
    return this.fail("The time is not valid.", "Write one such as 500ms, 2s or 1m.", start);
  }

  /** The time after an `@`, if there is one. */
  ownTimeMs(): number | undefined {
    return this.next(/@/y) ? this.timeMs() : undefined;
  }

  regex(): RegExp | undefined {
    if (!this.hasMore() || !this.peek(/\//y)) return undefined;
    const start = this.column;
    const written = this.take(REGEX) ?? this.fail("The regular expression is not closed.", "End it with /.");
    const end = written.lastIndexOf("/");
    try {
      return compileGoRegex(written.slice(1, end), written.slice(end + 1));
    } catch (error) {
      return this.fail(`${(error as Error).message}.`, "Correct the regular expression.", start);
    }
  }

  /** A JSON object with none inside it. It may take several lines. */
  json(): string | undefined {
    if (!this.hasMore() || !this.peek(/\{/y)) return undefined;
    const last = this.lines.findIndex(
      (text, at) => at >= this.line && text.includes("}", at === this.line ? this.column : 0),
    );
    if (last < 0) this.fail("The JSON is not closed.", "End it with }.");
    const parts = [this.take(/[^}]*\}?/y)];
    while (this.line < last) {
      this.moveToLine(this.line + 1);
      parts.push(this.take(/[^}]*\}?/y));
    }
    return parts.join("\n");
  }
}
