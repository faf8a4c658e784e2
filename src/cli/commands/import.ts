import { HARNESS_NAMES } from "../../agents/harness-names.ts";
import { HARNESSES } from "../../agents/harnesses/all.ts";
import { fields, strings } from "../../agents/import/fields.ts";
import { badInput } from "../../base/errors.ts";
import { INPUT_FILE } from "../common-flags.ts";
import { importTo, OUTPUT_FLAGS } from "../import-output.ts";
import { defineWritingCommand } from "../writing-command.ts";

const IMPORTS = HARNESS_NAMES.map((name) => ({ name, ...HARNESSES[name].importCommand }));
/** Any of these flags names the file, whichever harness wrote it. */
const FILE_FLAGS = Object.fromEntries(IMPORTS.map(({ flag, help }) => [flag, { ...INPUT_FILE, help } as const]));

export default defineWritingCommand({
  group: "Agent traces",
  summary: "Turn a Claude Code transcript or a Codex rollout into a trace",
  description:
    "Subagents' files are found and imported too. The trace is not redacted: " +
    '"trec render" and "trec share" redact what they write.',
  args: {
    harness: {
      help: "Who wrote the file",
      choices: [...new Set([...IMPORTS.map(({ word }) => word), ...HARNESS_NAMES])],
    },
  },
  flags: {
    ...FILE_FLAGS,
    spool: { ...INPUT_FILE, help: "The session's spool, to add what only the hooks saw" },
    ...OUTPUT_FLAGS,
  },
  examples: [
    "trec import claude --transcript session.jsonl --out trace.json",
    "trec import codex --rollout rollout.jsonl --out trace.json",
  ],
  run({ harness, spool, out, cursor, ...others }, context) {
    const flags = Object.keys(FILE_FLAGS);
    const [native, ...extra] = flags.flatMap((flag) => strings([fields(others)[flag]]));
    if (native === undefined || extra.length > 0) {
      const message = `"trec import ${harness}" needs one file: ${flags.map((flag) => `--${flag} FILE`).join(" or ")}.`;
      throw badInput("usage", message, 'Run "trec sessions --json" to see where each session\'s file is.');
    }
    const name = IMPORTS.find(({ name, word }) => harness === name || harness === word)?.name;
    return importTo({ out, cursor }, { native, spool, harness: name }, context);
  },
});
