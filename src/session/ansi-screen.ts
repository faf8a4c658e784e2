/** The screen that a stream of output draws, with no program behind it. */

import { isPipedText } from "../terminal/line-feeds.ts";
import { Terminal } from "../terminal/terminal.ts";
import { DEFAULTS, type LaunchRequest, type SettledScreen } from "./contract.ts";
import { RetainedOutput } from "./program/retained-output.ts";

export interface AnsiOptions extends Pick<LaunchRequest, "cols" | "rows" | "maxBytes" | "scrollback"> {
  /** Feed the bytes as they are. Otherwise, in piped text, a bare line feed starts a new line. */
  raw?: boolean;
}

/** This much of the stream is examined to tell piped text from a terminal's raw output. */
const SAMPLE_BYTES = 4 * 1024 * 1024;

export async function ansiScreen(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  { cols = DEFAULTS.cols, rows = DEFAULTS.rows, raw = false, scrollback, maxBytes = DEFAULTS.maxBytes }: AnsiOptions,
): Promise<Pick<SettledScreen, "frame" | "output" | "outputBytes" | "scrollback">> {
  const retained = new RetainedOutput(maxBytes);
  const sample: Buffer[] = [];
  const start = () => {
    const head = Buffer.concat(sample.splice(0));
    const started = new Terminal({ cols, rows, scrollback, newlineReturns: !raw && isPipedText(head) });
    started.write(head);
    return started;
  };
  let terminal: Terminal | undefined;
  for await (const chunk of chunks) {
    retained.add(chunk);
    if (terminal) terminal.write(chunk);
    else sample.push(chunk);
    if (retained.total >= SAMPLE_BYTES) terminal ??= start();
  }
  terminal ??= start();
  terminal.endSynchronizedUpdate();
  return {
    frame: terminal.frame(),
    scrollback: terminal.scrollback(),
    output: retained.bytes,
    outputBytes: retained.total,
  };
}
