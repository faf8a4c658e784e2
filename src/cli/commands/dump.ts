import { keepMemoryFlat } from "../../base/v8-tuning.ts";
import { inBatches } from "../../recording/batches.ts";
import { DUMP_FORMATS, dumpRecording } from "../../recording/dump.ts";
import { openRecording } from "../../recording/open.ts";
import { defineCommand } from "../command.ts";
import { RECORDING_ARGUMENT } from "../common-flags.ts";
import { print } from "../context.ts";

export default defineCommand({
  group: "Recordings",
  summary: "List a recording's header and events",
  args: { file: RECORDING_ARGUMENT },
  flags: {
    format: { type: "choice", choices: DUMP_FORMATS, default: "text", help: "How to write the list" },
    payloadLimit: { type: "integer", min: 0, help: "The most bytes to show of one event" },
    noHex: { type: "boolean", help: "Leave out the bytes in hex" },
  },
  examples: ["trec dump session.trec --payload-limit 60 --no-hex", "trec dump demo.cast --format yaml"],
  run({ file, payloadLimit, noHex, ...flags }, context) {
    keepMemoryFlat();
    const recording = openRecording(file, context.notice);
    const format = context.json ? "json" : flags.format;
    // A cut-off list is invalid JSON or YAML, so read the whole file once to find damage before printing.
    if (format !== "text") for (const _ of recording.events({ borrow: true }));
    const pieces = dumpRecording(recording, { format, payloadLimit, hex: !noHex });
    for (const batch of inBatches(pieces)) if (!print(1, batch)) return;
  },
});
