/** Plays an agent that runs real commands: each has its hooks, and its records in a growing transcript. */

import { readFileSync } from "node:fs";
import { appendEntry, toEntry } from "../../../src/agents/spool/append.ts";
import { playSession } from "../../share/session.ts";
import { trec } from "../../support/cli.ts";

export function playAgent(options: { cwd?: string; recorded?: boolean } = {}) {
  const session = playSession(options);
  const env = { CLAUDE_CODE_SESSION_ID: session.id };
  const now = (record: object) => ({ ...record, timestamp: new Date().toISOString() });
  let calls = 0;

  function hook(event: string, fields: object) {
    const text = JSON.stringify({ session_id: session.id, transcript_path: session.transcript, ...fields });
    appendEntry(toEntry({ harness: "claude-code", event, input: { text, isTooLarge: false } }));
  }

  /** Announces a call, and gives its id and the function that ends it. */
  function begin(name: string, input: Record<string, unknown>) {
    const id = `toolu_${session.id.slice(0, 4)}${++calls}`;
    session.write(now(session.records.call(id, name, input)));
    if (options.recorded !== false) hook("PreToolUse", { tool_name: name, tool_input: input, tool_use_id: id });
    const end = (output: string) => {
      if (options.recorded !== false) hook("PostToolUse", { tool_name: name, tool_use_id: id });
      session.write(now(session.records.result(id, output)));
    };
    return { id, end };
  }

  return {
    ...session,
    env,
    begin,
    /** Runs trec as a call of the shell tool, and gives the call's id. */
    async trec(...args: string[]) {
      const words = args.map((word) => (word.includes(" ") ? `'${word}'` : word));
      const { id, end } = begin("Bash", { command: ["trec", ...words].join(" ") });
      const { status, stdout, stderr } = await trec(args, { env, cwd: options.cwd });
      if (status !== 0) throw new Error(`trec ${args.join(" ")} exited with ${status}: ${stdout}${stderr}`);
      end(stdout);
      return id;
    },
    async shared(...flags: string[]) {
      const { files } = await session.share(["--local", ...flags]);
      const read = (path: string) => JSON.parse(readFileSync(path, "utf8"));
      return { events: read(files.trace).events, report: read(files.report), files };
    },
  };
}
