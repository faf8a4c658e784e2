/**
 * Ledger is a made-up harness that shares no convention with the real ones. All of its sessions are rows of one SQLite
 * database, a row is updated until it is done, and its hooks have their own names and payloads.
 */

import { join } from "node:path";
import Sqlite from "libsql";
import type { EventDraft, Harness, HookReader, TranscriptStore } from "../../../src/agents/harness.ts";
import type { HarnessCaller, HarnessIdentity } from "../../../src/agents/identity.ts";
import { rewrittenError } from "../../../src/agents/import/records.ts";
import { sizeOf } from "../../../src/files/folders.ts";
import { readStart } from "../../../src/files/read.ts";

export const SCHEMA = `
  PRAGMA journal_mode = WAL;
  CREATE TABLE chat (id TEXT PRIMARY KEY, folder TEXT, parent TEXT);
  CREATE TABLE step (seq INTEGER PRIMARY KEY AUTOINCREMENT, chat TEXT, ms INTEGER, role TEXT, body TEXT, done INTEGER);`;

export const databasePath = () => join(process.env.XDG_DATA_HOME, "ledger.db");

function query(path: string, sql: string, ...values: unknown[]) {
  const database = new Sqlite(path);
  try {
    return database.prepare(sql).all(values);
  } finally {
    database.close();
  }
}

const store: TranscriptStore<{ number: number; count: number }> = {
  recognizes: (path) => readStart(path).startsWith("SQLite format 3"),
  header({ path, id }) {
    const [chat] = query(path, "SELECT * FROM chat WHERE id = ?", id);
    return chat && { sessionId: chat.id, cwd: chat.folder, isSubagent: chat.parent !== null };
  },
  start: () => ({ number: 0, count: 0 }),
  *read({ path, id }, position, { final }) {
    const [{ count }] = query(path, "SELECT count(*) count FROM step WHERE chat = ? AND seq <= ?", id, position.number);
    if (count !== position.count) throw rewrittenError(path);
    for (const step of query(path, "SELECT * FROM step WHERE chat = ? AND seq > ? ORDER BY seq", id, position.number)) {
      if (!step.done && !final) return;
      position.number = step.seq;
      position.count++;
      yield step;
    }
  },
  timeOf: ({ ms }) => new Date(ms).toISOString(),
};

const STAGES = { asked: "prompt", running: "call_start", ran: "call_end", idle: "turn_end", quit: "session_end" };

const hooks: HookReader = {
  facts: ({ event, payload: { job, argv, folder, db } }) => {
    return { stage: STAGES[event], callId: job, input: argv, cwd: folder, transcript: db };
  },
  newState: () => undefined,
  parse({ event, payload }, _state, _firstId, hasTranscript) {
    if (event === "quit") return [{ kind: "hook", name: event, text: payload.why }];
    return event === "asked" && !hasTranscript ? [{ kind: "prompt", text: payload.words }] : [];
  },
};

export const harness: Harness<{ helpers: string[] }> = {
  importCommand: { word: "ledger", flag: "database", help: "Ledger's database" },
  hooks,
  store,
  sessionFiles() {
    const path = databasePath();
    const chats = sizeOf(path) ? query(path, "SELECT chat, max(ms) ms FROM step GROUP BY chat") : [];
    return chats.map(({ chat, ms }) => ({ path, id: chat, modifiedMs: ms }));
  },
  newState: () => ({ helpers: [] }),
  parse({ role, body }, state, firstId): EventDraft[] | undefined {
    switch (role) {
      case "person":
        return [{ kind: "prompt", text: body }];
      case "model":
        return [{ kind: "reply", text: body }];
      case "shell": {
        const [command, output] = body.split(" => ");
        return [
          { kind: "tool_call", callId: firstId, name: "sh", action: "shell", target: command, input: command },
          { kind: "tool_result", callId: firstId, output: output ?? "" },
        ];
      }
      case "helper":
        state.helpers.push(body);
        return [];
    }
  },
  subagents: (path, { helpers }) => helpers.map((id) => ({ path, id, agent: id })),
};

export const identity: HarnessIdentity = { title: "Ledger", sessionField: "chat", sessionVariables: ["LEDGER_CHAT"] };

export const caller: HarnessCaller = {
  sandboxVariables: ["LEDGER_JAIL"],
  mcp: { ids: (meta) => ({ sessionIds: [], callId: meta["ledger/job"] }), hookCallField: "job" },
};
