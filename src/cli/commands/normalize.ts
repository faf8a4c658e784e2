import { INPUT_FILE } from "../common-flags.ts";
import { importTo, OUTPUT_FLAGS } from "../import-output.ts";
import { defineWritingCommand } from "../writing-command.ts";

export default defineWritingCommand({
  group: "Agent traces",
  summary: "Turn a spool of hook calls into a trace",
  description:
    "The events come from the transcript that the hooks name. When there is none they come from the hook calls " +
    "alone, which hold no thinking, token counts or mid-turn text. The trace is not redacted.",
  flags: {
    spool: { ...INPUT_FILE, required: true, help: "The spool to read" },
    ...OUTPUT_FLAGS,
  },
  examples: ["trec normalize --spool ~/.trec/spool/SESSION.jsonl --out trace.json"],
  run: ({ spool, out, cursor }, context) => importTo({ out, cursor }, { spool }, context),
});
