/** Stdin and stdout for the driver, bypassing Node's streams, which would take longer than most calls do. */

import { fstatSync, writeSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import type { Readable } from "node:stream";
import type { ReplyOutput } from "./server.ts";

/** Reads stdin into one reused buffer, so a chunk is valid only during its `data` event. The caller destroys it. */
export function directInput(): Readable {
  const stats = fstatSync(0);
  if (!stats.isSocket() && !stats.isFIFO()) return process.stdin;
  const buffer = Buffer.allocUnsafe(64 * 1024);
  const callback = (length: number) => void socket.emit("data", buffer.subarray(0, length));
  const options = { fd: 0, readable: true, writable: false, onread: { buffer, callback } };
  const socket: Socket = new Socket(options as SocketConstructorOpts);
  return socket;
}

/** Writes synchronously. What does not fit in the pipe goes to `process.stdout`, which also reports errors. */
export function directOutput(): ReplyOutput {
  const { stdout } = process;
  let queued = 0;
  return {
    on: (event, listener) => stdout.on(event, listener),
    write(text) {
      let sent = 0;
      try {
        if (queued === 0) sent = writeSync(1, text);
      } catch {
        // `stdout.write` below waits for room after EAGAIN, and emits any other error.
      }
      if (sent === Buffer.byteLength(text)) return true;
      queued++;
      return stdout.write(Buffer.from(text).subarray(sent), () => queued--);
    },
  };
}
