import { HARNESS_NAMES } from "../../agents/harness-names.ts";
import { badInput } from "../../base/errors.ts";
import { importTo, OUTPUT_FLAGS } from "../import-output.ts";
import { defineWritingCommand } from "../writing-command.ts";

const shortName = (name: string) => name.replace(/-.*/, "");

export default defineWritingCommand({
  group: "Agent traces",
  summary: "Turn a Claude Code transcript or a Codex rollout into a trace",
  description:
    "Subagents' files are found and imported too. The trace is not redacted: " +
    '"trec render" and "trec share" redact what they write.',
  args: {
    harness: { help: "Who wrote the file", choices: [...new Set([...HARNESS_NAMES.map(shortName), ...HARNESS_NAMES])] },
  },
  flags: {
    transcript: { type: "string", value: "FILE", path: "input", help: "Claude Code's transcript" },
    rollout: { type: "string", value: "FILE", path: "input", help: "Codex's rollout, plain or .zst" },
    spool: {
      type: "string",
      value: "FILE",
      path: "input",
      help: "The session's spool, to add what only the hooks saw",
    },
    ...OUTPUT_FLAGS,
  },
  examples: [
    "trec import claude --transcript session.jsonl --out trace.json",
    "trec import codex --rollout rollout.jsonl --out trace.json",
  ],
  run({ harness, transcript, rollout, spool, out, cursor }, context) {
    const native = transcript ?? rollout;
    if (native === undefined || (transcript !== undefined && rollout !== undefined)) {
      const message = `"trec import ${harness}" needs one file: --transcript FILE or --rollout FILE.`;
      throw badInput("usage", message, 'Run "trec sessions --json" to see where each session\'s file is.');
    }
    const name = HARNESS_NAMES.find((name) => shortName(name) === shortName(harness));
    return importTo({ out, cursor }, { native, spool, harness: name }, context);
  },
});
