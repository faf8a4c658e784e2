/** Remembers what was typed at password prompts, to mask it if the program prints it back later. */

import type { Meaning } from "../../input/decode-token.ts";
import { formatKey } from "../../input/keys.ts";

/** Masking a short or ordinary word wherever it shows would spoil the output, and give the word away. */
export const DISTINCTIVE = /^(?![a-z]{1,11}$).{6,}$/su;
const MAX_LENGTH = 256;
const MAX_REMEMBERED = 16;

export class TypedSecrets {
  #current = "";
  #known: Buffer[] = [];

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
    if (this.#current.length <= MAX_LENGTH && DISTINCTIVE.test(this.#current))
      this.#known = [...this.#known, Buffer.from(this.#current)].slice(-MAX_REMEMBERED);
    this.#current = "";
  }

  /** For text that turned out to be no secret. */
  forget(text: string): void {
    this.#current = "";
    this.#known = this.#known.filter((secret) => secret.toString() !== text);
  }

  /** Only a whole secret within one write is found. `output` itself is not changed. */
  mask(output: Buffer): Buffer {
    let masked = output;
    for (const secret of this.#known) {
      for (let at = masked.indexOf(secret); at >= 0; at = masked.indexOf(secret, at + secret.length)) {
        if (masked === output) masked = Buffer.from(output);
        masked.fill("*", at, at + secret.length);
      }
    }
    return masked;
  }
}
