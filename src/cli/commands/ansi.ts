import { createReadStream } from "node:fs";
import { badInput, errnoOf } from "../../base/errors.ts";
import { fileError } from "../../files/errors.ts";
import { ansiScreen } from "../../session/ansi-screen.ts";
import { ArtifactOutput, OUTPUT_FLAGS } from "../artifact-output.ts";
import { defineCommand } from "../command.ts";
import { MAX_BYTES_FLAG, SIZE_FLAGS } from "../terminal-flags.ts";

export default defineCommand({
  group: "Capture",
  summary: "Save the screen that piped text or an .ansi file draws",
  flags: {
    input: { type: "string", short: "i", value: "FILE", default: "-", help: "The file to read; - is stdin" },
    ...SIZE_FLAGS,
    raw: { type: "boolean", help: "Feed the bytes exactly as they are, so that a line feed only moves down" },
    maxBytes: MAX_BYTES_FLAG,
    ...OUTPUT_FLAGS,
  },
  examples: [
    "ls --color=always | trec ansi --out listing.png",
    "trec ansi --input shot.ansi --theme light --out light",
  ],
  async run(flags, context) {
    const fromStdin = flags.input === "-";
    if (fromStdin && process.stdin.isTTY)
      throw badInput("usage", "There is no input.", "Pipe some in, or use --input.");
    const output = new ArtifactOutput(flags, [flags], context);
    // The .ansi that is written may be the input itself, which must not be cut.
    const maxBytes = output.writesTo(fromStdin ? "/dev/stdin" : flags.input) ? Infinity : flags.maxBytes;
    const input = fromStdin ? process.stdin : createReadStream(flags.input);
    const screen = await ansiScreen(input, { ...flags, maxBytes }).catch((error) => {
      throw errnoOf(error) ? fileError(error, "read", fromStdin ? "stdin" : flags.input) : error;
    });
    await output.deliver(screen, context.interruption());
  },
});
