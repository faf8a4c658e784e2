import { HARNESS_NAMES } from "../../agents/harness-names.ts";
import { runChecks } from "../../agents/install/doctor.ts";
import { clearTrouble } from "../../agents/spool/trouble.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  group: "Agent traces",
  summary: "Check that agent recording is set up and working",
  description: `Tries the hook command, reads the agents' settings for you and for this project, and explains any trouble
that hooks have logged in the last day. Says if an agent's named sessions would be hidden from this shell.
Exits 1 if something stops recording.`,
  flags: {
    harness: { type: "choice", choices: HARNESS_NAMES, help: "Check only this agent" },
    configDir: {
      type: "string",
      value: "DIR",
      path: "state",
      help: "The agent's own folder, if it is not the usual one",
    },
    clear: { type: "boolean", help: "First forget the logged trouble" },
  },
  examples: ["trec doctor", "trec doctor --harness codex-cli --json"],
  run({ harness, configDir, clear }, context) {
    if (clear) clearTrouble();
    const checks = runChecks(harness, configDir);
    const ok = checks.every(({ status }) => status !== "fail");
    const lines = checks.flatMap(({ name, status, message, hint }) => [
      `${status.padEnd(4)}  ${name.padEnd(11)}  ${message}`,
      ...(hint ? [" ".repeat(19) + hint] : []),
    ]);
    context.result({ ok, checks }, lines.join("\n"));
    if (!ok) process.exitCode = 1;
  },
});
