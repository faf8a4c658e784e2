/** Plays a recorded Claude Code session: a transcript that grows, a subagent's, and the spool of its hooks. */

import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { spoolPath } from "../../src/agents/spool/paths.ts";
import { claudePath, claudeRecords, jsonLines } from "../agents/native.ts";
import { type RunOptions, trec } from "../support/cli.ts";

function append(path: string, data: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, data);
}

export function playSession({ recorded = true, cwd = "/work/app" } = {}) {
  const id = randomUUID();
  const transcript = claudePath(process.env.CLAUDE_CONFIG_DIR ?? "", cwd, id);
  const records = claudeRecords({ sessionId: id, cwd });
  const helper = claudeRecords({ sessionId: id, cwd, agentId: "helper" });
  const selector = ["--harness", "claude-code", "--native-session-id", id];
  const session = {
    id,
    transcript,
    records,
    write: (...added: unknown[]) => append(transcript, jsonLines(added)),
    writeBytes: (bytes: Uint8Array) => append(transcript, bytes),
    say: (text: string) => session.write(records.reply(text)),
    sayInSubagent: (text: string) =>
      append(join(dirname(transcript), id, "subagents/agent-helper.jsonl"), jsonLines([helper.reply(text)])),
    hook(event: string, fields = {}) {
      const payload = { session_id: id, transcript_path: transcript, cwd, ...fields };
      const time = new Date().toISOString();
      append(spoolPath(id), jsonLines([{ version: 1, time, harness: "claude-code", event, sessionId: id, payload }]));
    },
    /** The command that the installed skill runs. */
    async share(flags: string[], options?: RunOptions) {
      const { status, stdout } = await trec(["share", ...selector, ...flags, "--json"], options);
      return { status, ...JSON.parse(stdout) };
    },
    /** The trace that a one-shot share would upload now. */
    expected: async () => readFileSync((await session.share(["--local"])).files.trace, "utf8"),
  };
  if (recorded) session.hook("SessionStart");
  session.write(records.user("Fix the build."));
  return session;
}

export type PlayedSession = ReturnType<typeof playSession>;

/** No rule knows this by its shape: only an assignment gives it away. */
export const plainSecret = (n = 0) => ["tulip", "Garden", `4${n}`].join("");
export const giveAway = (secret: string) => `export DB_PASSWORD=${secret}`;
export const vendorKey = () => ["ghp", "_", "R7tQ2mXv9LkD4sWn8BzH3cJf6YpA1uGe5NoT"].join("");
