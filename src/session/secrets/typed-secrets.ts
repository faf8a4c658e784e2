/** Remembers what was typed at password prompts, and masks it in later events if the program prints it back. */

import type { Meaning } from "../../input/decode-token.ts";
import { formatKey } from "../../input/keys.ts";
import type { RecordingEvent } from "../../recording/events.ts";
import { EchoMask, isDistinctive, MAX_WHOLE_LENGTH } from "./echo-mask.ts";
import { ECHO_WAIT_MS } from "./guess.ts";

/** Past this many, the lines are taken for data that a program reads with echo off, and are not remembered. */
const MAX_REMEMBERED = 256;

export class TypedSecrets {
  readonly known = new Set<string>();
  readonly #emit: (event: RecordingEvent) => void;
  readonly #mask: EchoMask;
  #outputMs = 0;
  #current = "";
  /** Secrets that `forget` can still remove. They go to the mask with the next output. */
  #fresh: string[] = [];

  constructor(emit: (event: RecordingEvent) => void) {
    this.#emit = emit;
    this.#mask = new EchoMask((bytes) => emit({ timeMs: this.#outputMs, kind: "output", bytes }), ECHO_WAIT_MS);
  }

  begin(): void {
    this.#current = "";
  }

  /** Takes each hidden key. */
  add(meaning: Meaning): void {
    const key = meaning.kind === "key" ? formatKey(meaning) : "";
    if ("text" in meaning) this.#current += meaning.text;
    else if (key === "ctrl-u") this.#current = "";
    else if (key === "backspace" || key === "ctrl-h") this.#current = this.#current.replace(/.$/su, "");
  }

  end(): void {
    this.remember(this.#current);
    this.#current = "";
  }

  remember(secret: string): void {
    if (secret.length > MAX_WHOLE_LENGTH || !isDistinctive(secret) || this.known.size >= MAX_REMEMBERED) return;
    this.known.add(secret);
    this.#fresh.push(secret);
  }

  /** For text that turned out to be no secret. */
  forget(text: string): void {
    this.#current = "";
    if (this.#fresh.includes(text)) this.known.delete(text);
    this.#fresh = this.#fresh.filter((secret) => secret !== text);
  }

  /** Takes every event, in order. Output that may be the start of a secret waits a moment for the next. */
  pass(event: RecordingEvent): void {
    if (event.kind !== "output") {
      this.flush();
      this.#emit(event);
      return;
    }
    while (this.#fresh.length > 0) this.#mask.addWhole(this.#fresh.pop() ?? "");
    this.#outputMs = event.timeMs;
    this.#mask.write(event.bytes);
  }

  flush(): void {
    this.#mask.flush();
  }
}
