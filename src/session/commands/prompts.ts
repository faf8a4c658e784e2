/** Recognizes prompts by their text, for programs that send no OSC 133 marks. */

import { escapeRegex } from "../../base/regex.ts";

/** What a program has set on the terminal. It sets the same at each of its prompts, and often not while it works. */
export interface ReaderState {
  /** The foreground process group. */
  group: number;
  isRaw: boolean;
  /** It reads a whole line without echo, as for a password. */
  hidesInput: boolean;
  hasBracketedPaste: boolean;
}

export interface KnownPrompt {
  /** Matches the prompt at the end of a text. */
  pattern: RegExp;
  /** The same for the prompt with the line above it, which may be a part of it. */
  withUpperLine?: RegExp;
  reader: ReaderState;
}

/** A prompt that stands at the cursor. */
export interface Prompt {
  /**
   * - `marked`, `known`, `new`: the program is ready for a command. A mark says so, or a prompt seen before, or a guess.
   * - `rejected`: the same, in a shell with marks that did not run the line.
   * - `continuation`: it waits for the rest of the line.
   * - `question`: it repeats the question that the line answered.
   */
  kind: "marked" | "known" | "new" | "rejected" | "continuation" | "question";
  /** Matches the prompt at the end of the output. Without it, the prompt is the cursor's whole line. */
  pattern?: RegExp;
  withUpperLine?: RegExp;
}

const MAX_KNOWN_PROMPTS = 32;
const MAX_PROMPT_LENGTH = 500;

/** As in `$ `, `db=# `, `>>> `, `(gdb) ` and `In [1]: `. */
const PROMPT_END = /(?:[$#>❯»›λ]|(?<!\d)%) ?$|(?:^\S*\(.+\)|\[\d+\]:) $/;
/** As in `* `, `1 ?- ` and `0] `. Progress shows `%` or dots, and a pager shows `:`. */
const SIGNS_ALONE = /^[\d ]*[^\p{L}\p{N}\s%.:]{1,3} ?$/u;
const QUESTION_END = /(?<!\[\d+\]): ?$|\[.*\/.*\] ?$/;
/** As in `... `, `   ...: `, `> ` and `db-> `. */
const CONTINUATION = /^\s*(?:\.{2,}[>:]?|>>|[>|+])\s*$|(?:[-'"(`][>#]|quote>) $/;

export const hasSameModes = (a: ReaderState, b: ReaderState) =>
  a.isRaw === b.isRaw && a.hasBracketedPaste === b.hasBracketedPaste;
export const isReady = ({ kind }: Prompt) => kind !== "continuation" && kind !== "question";
export const hasQuestionMark = (line: string) => line.includes("?") && /\p{L}/u.test(line);
export const looksLikeQuestion = (line: string) => hasQuestionMark(line) || QUESTION_END.test(line);
export const looksLikePrompt = (line: string) =>
  (PROMPT_END.test(line) || SIGNS_ALONE.test(line)) && !looksLikeQuestion(line);
export const looksLikeContinuation = (line: string) => CONTINUATION.test(line);

/** A prompt may count commands or show the time, so any number matches any other. */
const sourceFor = (prompt: string) => escapeRegex(prompt).replace(/\d+/g, "\\d+");

export function knownPrompt(prompt: string, reader: ReaderState): KnownPrompt | undefined {
  if (prompt.trim() === "" || prompt.length > MAX_PROMPT_LENGTH) return undefined;
  return { pattern: new RegExp(`${sourceFor(prompt)}$`), reader };
}

export class KnownPrompts {
  /** By the source of the pattern, the latest last. */
  readonly #prompts = new Map<string, KnownPrompt>();
  readonly #lastSymbols = new Set<string>();

  get all(): KnownPrompt[] {
    return [...this.#prompts.values()].reverse();
  }

  /** Whether `text` is a known prompt and nothing else. */
  readonly includes = (text: string): boolean => this.all.some(({ pattern }) => pattern.exec(text)?.index === 0);

  /** The longest prompt that `line` ends with, among those known of the process group. */
  atEndOf(line: string, group: number): (KnownPrompt & { text: string }) | undefined {
    const ofGroup = this.all.filter(({ reader }) => reader.group === group);
    const found = ofGroup.map((known) => ({ ...known, text: known.pattern.exec(line)?.[0] ?? "" }));
    return found.filter(({ text }) => text !== "").sort((a, b) => b.text.length - a.text.length)[0];
  }

  /**
   * Above a program's first prompt stands its banner or the rest of the prompt, so only then is `upperLine` kept. Above
   * a later one stands a command's output, which may well come again.
   */
  learn(prompt: string, upperLine: string | undefined, reader: ReaderState): void {
    const known = knownPrompt(prompt, reader);
    if (!known) return;
    const { source } = known.pattern;
    const symbol = `${reader.group} ${prompt.trimEnd().at(-1)}`;
    const isFirst = upperLine !== undefined && !this.#lastSymbols.has(symbol);
    const withUpperLine = isFirst
      ? new RegExp(`(?<=^|\\n)${sourceFor(upperLine)}\\n${source}`)
      : this.#prompts.get(source)?.withUpperLine;
    if (this.#lastSymbols.size > MAX_KNOWN_PROMPTS) this.#lastSymbols.clear();
    this.#lastSymbols.add(symbol);
    this.#prompts.delete(source);
    this.#prompts.set(source, { ...known, withUpperLine });
    if (this.#prompts.size > MAX_KNOWN_PROMPTS) this.#prompts.delete([...this.#prompts.keys()][0] ?? "");
  }
}
