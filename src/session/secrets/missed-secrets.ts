/**
 * Finds typed lines that were recorded as ordinary input, and that later output shows to be secrets:
 * - `early`: a word that was typed ahead, and that a password prompt then took with no further key.
 * - `unshown`: an answer to a question in raw mode that never showed, though the screen may have changed meanwhile.
 */

import { stripVTControlCharacters } from "node:util";
import { formatKey } from "../../input/keys.ts";
import type { RecordingEvent } from "../../recording/events.ts";
import { PASSWORD_WORD } from "../../redact/secret-words.ts";
import type { Frame } from "../../screen/frame.ts";
import { lineText } from "../../screen/text.ts";
import { isDistinctive } from "./echo-mask.ts";
import type { TypedInput } from "./guess.ts";
import { squeeze } from "./key-answer.ts";
import { asksSomething } from "./secret-prompt.ts";

const MAX_OUTPUT_LENGTH = 256 * 1024;
/** How long after Enter an echo may come over a slow connection. */
const LATE_ECHO_MS = 2000;
const MAX_WAITING = 16;
/** This many characters in a row count as an echo. An answer with fewer different ones is a way through a menu. */
const PIECE = 4;

interface SuspectLine {
  kind: "early" | "unshown" | "other";
  text: string;
  /** The output since its first key. */
  output: string;
  enteredMs: number;
}

function isShown(text: string, shown: string): boolean {
  const [typed, all] = [squeeze(text).toUpperCase(), squeeze(shown).toUpperCase()];
  return all.includes(typed.slice(0, PIECE)) || all.includes(typed.slice(-PIECE));
}

function isSecret({ kind, text, output }: SuspectLine): boolean {
  const shown = stripVTControlCharacters(output);
  if (kind === "unshown") return new Set(text).size >= PIECE && !isShown(text, shown);
  const answeredPrompt = new RegExp(String.raw`(?:${PASSWORD_WORD})[^\n]{0,100}: \r?\n`, "iu");
  return !/\s|^\.{0,2}\//.test(text) && shown.includes(": \r") && answeredPrompt.test(shown);
}

export class MissedSecrets {
  readonly #onSecret: (secret: string) => void;
  #line: SuspectLine | undefined;
  #waiting: SuspectLine[] = [];

  constructor(onSecret: (secret: string) => void) {
    this.#onSecret = onSecret;
  }

  /** `screen` is given in raw mode. `isEchoed` says that the terminal is reading whole lines and showing them. */
  input({ event, tokens }: TypedInput, screen: Frame | undefined, isEchoed: boolean): void {
    this.#judge(({ kind }) => kind === "early");
    for (const { meaning } of tokens) {
      const key = meaning.kind === "key" ? formatKey(meaning) : "";
      if ("text" in meaning) {
        const kindOf = () => (isEchoed ? "early" : screen && asksSomething(screen) ? "unshown" : "other");
        this.#line ??= { kind: kindOf(), text: "", output: "", enteredMs: 0 };
        if (this.#line.kind !== "other") this.#line.text += meaning.text;
      } else if (key === "backspace" && this.#line) this.#line.text = this.#line.text.replace(/.$/su, "");
      else if (key !== "") {
        if (key === "enter" || key === "ctrl-j") this.#enter(event.timeMs, screen);
        this.#line = undefined;
      }
    }
  }

  /** Takes every event but typed input. */
  pass(event: RecordingEvent): void {
    if (this.#waiting.length === 0 && this.#line?.kind !== "unshown") return;
    this.#judge(({ kind, enteredMs }) =>
      kind === "early" ? event.kind === "secret" : event.timeMs - enteredMs > LATE_ECHO_MS,
    );
    if (event.kind !== "output") return;
    for (const line of [this.#line, ...this.#waiting])
      if (line && line.output.length < MAX_OUTPUT_LENGTH) line.output += event.bytes.toString();
  }

  /** Judges the lines that still wait for output. */
  finish(): void {
    this.#judge(() => true);
  }

  #enter(enteredMs: number, screen: Frame | undefined): void {
    const line = this.#line;
    if (!line || !isDistinctive(line.text) || this.#waiting.length >= MAX_WAITING) return;
    if (!screen || !isShown(line.text, screen.lines.map(lineText).join(""))) this.#waiting.push({ ...line, enteredMs });
  }

  #judge(isDue: (line: SuspectLine) => boolean): void {
    for (const line of this.#waiting) if (isDue(line) && isSecret(line)) this.#onSecret(line.text);
    this.#waiting = this.#waiting.filter((line) => !isDue(line));
  }
}
