/** The screen of a program under `record`. Output is emulated only when the screen is needed, and only its end. */

import { loadEntry } from "../../package.ts";
import type { Terminal, TerminalOptions } from "../../terminal/terminal.ts";

/** Several full redraws of a large screen, and a millisecond or two to emulate. */
const MAX_TAIL_BYTES = 128 * 1024;

export function tailScreen(options: TerminalOptions) {
  let terminal: Terminal | undefined;
  const tail: Buffer[] = [];
  let tailBytes = 0;
  return {
    write(output: Buffer): void {
      tail.push(output);
      tailBytes += output.length;
      if (tailBytes < 2 * MAX_TAIL_BYTES) return;
      let dropped = 0;
      while (tailBytes > MAX_TAIL_BYTES) tailBytes -= tail[dropped++]?.length ?? 0;
      tail.splice(0, dropped);
      // CAN ends a sequence that the cut left open, and the end of a synchronized update may be lost too.
      terminal?.write("\x18");
      terminal?.endSynchronizedUpdate();
    },

    /** The emulator, brought up to date. Queries in the tail are answered now. */
    current(): Terminal {
      terminal ??= new (loadEntry<typeof import("./emulator.entry.ts")>("emulator").Terminal)(options);
      tailBytes = 0;
      for (const output of tail.splice(0)) terminal.write(output);
      return terminal;
    },
  };
}
