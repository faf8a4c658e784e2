/** The screen of a program under `record`. Output is emulated only when the screen is needed, and only its end. */

import { createRequire } from "node:module";
import { packagePath } from "../../package.ts";
import type { Size } from "../../screen/frame.ts";
import type { Terminal, TerminalOptions } from "../../terminal/terminal.ts";

/** Several full redraws of a large screen, and a millisecond or two to emulate. */
const MAX_TAIL_BYTES = 128 * 1024;

function newTerminal(options: TerminalOptions): Terminal {
  const path = packagePath("dist/emulator.cjs");
  const emulator: typeof import("./emulator.entry.ts") = createRequire(path)(path);
  return new emulator.Terminal(options);
}

export class TailScreen {
  readonly #options: TerminalOptions;
  #terminal: Terminal | undefined;
  #tail: Buffer[] = [];
  #tailBytes = 0;

  constructor(size: Size, onReply?: (reply: string) => void) {
    this.#options = { ...size, onReply };
  }

  write(output: Buffer): void {
    this.#tail.push(output);
    this.#tailBytes += output.length;
    if (this.#tailBytes < 2 * MAX_TAIL_BYTES) return;
    let dropped = 0;
    while (this.#tailBytes > MAX_TAIL_BYTES) this.#tailBytes -= this.#tail[dropped++]?.length ?? 0;
    this.#tail.splice(0, dropped);
    // CAN ends a sequence that the cut left open, and the end of a synchronized update may be lost too.
    this.#terminal?.write("\x18");
    this.#terminal?.endSynchronizedUpdate();
  }

  /** The emulator, brought up to date. Queries in the tail are answered now. */
  current(): Terminal {
    this.#terminal ??= newTerminal(this.#options);
    const tail = this.#tail;
    this.#tail = [];
    this.#tailBytes = 0;
    for (const output of tail) this.#terminal.write(output);
    return this.#terminal;
  }
}
