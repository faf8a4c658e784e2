import { createReadStream } from "node:fs";
import { badInput, errnoOf } from "../../base/errors.ts";
import { fileError } from "../../files/errors.ts";
import { ansiScreen } from "../../session/ansi-screen.ts";
import { DEFAULTS } from "../../session/contract.ts";
import { artifactOutput, captureOutputs, checkRowsAbove, MAX_ROWS_ABOVE, OUTPUT_FLAGS } from "../artifact-output.ts";
import { INPUT_FILE } from "../common-flags.ts";
import { TERMINAL_FLAGS } from "../terminal-flags.ts";
import { defineWritingCommand } from "../writing-command.ts";

export default defineWritingCommand({
  group: "Capture",
  summary: "Save the screen that piped text or an .ansi file draws",
  flags: {
    input: { ...INPUT_FILE, short: "i", default: "-", help: "The file to read; - is stdin" },
    cols: TERMINAL_FLAGS.cols,
    rows: {
      ...TERMINAL_FLAGS.rows,
      default: undefined,
      help: `Take the last screen of this height. By default every row, and at least ${DEFAULTS.rows}`,
    },
    raw: { type: "boolean", help: "Feed the bytes exactly as they are, so that a line feed only moves down" },
    maxBytes: TERMINAL_FLAGS.maxBytes,
    ...OUTPUT_FLAGS,
  },
  examples: [
    "ls --color=always | trec ansi --out listing.png",
    "trec ansi --input shot.ansi --theme light --out light",
  ],
  outputs: { out: captureOutputs },
  async run(flags, context) {
    const fromStdin = flags.input === "-";
    if (fromStdin && process.stdin.isTTY)
      throw badInput("usage", "There is no input.", "Pipe some in, or use --input.");
    const output = artifactOutput(flags, [{ cols: flags.cols, rows: flags.rows ?? DEFAULTS.rows }], context);
    const scrollback = flags.fit || flags.rows === undefined ? MAX_ROWS_ABOVE + 1 : 0;
    const input = fromStdin ? process.stdin : createReadStream(flags.input);
    const screen = await ansiScreen(input, { ...flags, scrollback }).catch((error) => {
      throw errnoOf(error) ? fileError(error, "read", fromStdin ? "stdin" : flags.input) : error;
    });
    checkRowsAbove(screen);
    await output.deliver(screen, context.interruption());
  },
});
