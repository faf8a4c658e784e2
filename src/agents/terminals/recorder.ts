/**
 * Records a terminal that an agent starts in a session that has a spool. Keys are not recorded. A failure, such as a
 * sandbox that forbids the write, is ignored so that the terminal still works.
 */

import { linkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { orUndefined } from "../../base/or-undefined.ts";
import { homeFolder } from "../../home/paths.ts";
import { type ExitStatus, shellStatus } from "../../pty/exit-status.ts";
import type { EventBody, RecordingEvent } from "../../recording/events.ts";
import { TrecWriter } from "../../recording/trec-writer.ts";
import type { Size } from "../../screen/frame.ts";
import type { Rectangle } from "../../screen/image.ts";
import type { AgentCall, AgentRecorder, InputContext, InputWriter } from "../../session/observer.ts";
import type { ProgramSettings } from "../../session/program/hosted-program.ts";
import { asBuffer, sessionHeader } from "../../session/record/recorder.ts";
import { SecretFilter } from "../../session/secrets/secret-filter.ts";
import { listSpools, sessionFileName } from "../spool/paths.ts";
import type { CallNames, CallNote, Note } from "./notes.ts";
import { FULL_FILE, MAX_SESSION_BYTES, MAX_SESSION_TERMINALS, MAX_TERMINAL_BYTES, terminalUsage } from "./store.ts";

/** The approximate size of an event in the file, without its payload. */
const EVENT_BYTES = 16;

/** Of the caller's sessions, the one with the newest spool: when agents are nested, that is the innermost. */
function recordedSession({ sessionIds }: AgentCall) {
  const spools = sessionIds.flatMap((session) => listSpools(session).map((spool) => ({ session, ...spool })));
  const [newest] = spools.sort((a, b) => b.modifiedMs - a.modifiedMs);
  return newest && { session: newest.session, spoolBytes: newest.bytes };
}

function folderWithRoom(session: string): string | undefined {
  const { count, bytes } = terminalUsage(session);
  const folder = homeFolder("terminals", sessionFileName(session));
  if (count < MAX_SESSION_TERMINALS && bytes < MAX_SESSION_BYTES) return folder;
  writeFileSync(join(folder, FULL_FILE), "", { mode: 0o600 });
  return undefined;
}

class AgentTerminalRecorder implements AgentRecorder {
  readonly #path: string;
  readonly #writer: TrecWriter;
  readonly #sessions: Set<string>;
  readonly #startedAt = performance.now();
  /** Masks the echo of what was typed at a password prompt. */
  readonly #filter = new SecretFilter((event) => this.#write(event));
  #bytes = 0;
  #isClosed = false;

  constructor(path: string, session: string, settings: ProgramSettings, name: string | undefined) {
    const header = { ...sessionHeader(settings), title: name, startedAt: new Date().toISOString() };
    this.#path = path;
    this.#sessions = new Set([session]);
    this.#writer = new TrecWriter(path, header, { overwrite: false, onFailure: () => {} });
  }

  visit(agent: AgentCall, looks: boolean, parts: readonly Rectangle[] = []): void {
    this.#noteCall(agent, { note: "call", looks, ...(parts.length > 0 && { parts }) });
  }

  answer(agent: AgentCall): void {
    this.#noteCall(agent, { note: "answer" });
  }

  #noteCall(agent: AgentCall, kind: Omit<CallNote, keyof CallNames> | { note: "answer" }): void {
    const found = !this.#isClosed && orUndefined(() => recordedSession(agent));
    if (!found) return;
    this.#note({ ...kind, ...found, callId: agent.callId });
    this.#filter.settle();
    this.#writer.flush();
    if (this.#sessions.has(found.session)) return;
    // The terminal has outlived its session, as after `/clear`. Link the recording into the new session too.
    this.#sessions.add(found.session);
    orUndefined(() => {
      const folder = folderWithRoom(found.session);
      if (folder) linkSync(this.#path, join(folder, basename(this.#path)));
    });
  }

  output(bytes: Uint8Array): void {
    this.#pass({ kind: "output", bytes: asBuffer(bytes) });
  }

  input(bytes: Uint8Array, from: InputWriter, context: InputContext): void {
    if (from === "reply" || this.#isFull) return;
    if (from === "person") this.#note({ note: "person" });
    this.#filter.input({ timeMs: this.#now(), kind: "input", source: "step", bytes: asBuffer(bytes) }, context);
  }

  resize({ cols, rows }: Size): void {
    this.#pass({ kind: "resize", cols, rows });
  }

  exit(status: ExitStatus, stopped: boolean): void {
    this.#note({ note: "exit", status: stopped ? undefined : shellStatus(status) });
  }

  close(): void {
    this.#isClosed = true;
    this.#filter.settle();
    if (!this.#isFull) this.#writer.close();
  }

  secret(): void {}
  marker(): void {}
  reportFailure(): void {}

  get #isFull(): boolean {
    return this.#bytes >= MAX_TERMINAL_BYTES;
  }

  #now(): number {
    return performance.now() - this.#startedAt;
  }

  #note(note: Note): void {
    this.#pass({ kind: "marker", name: JSON.stringify(note) });
  }

  #pass(body: EventBody): void {
    if (!this.#isFull) this.#filter.pass(Object.assign(body, { timeMs: this.#now() }));
  }

  #write(event: RecordingEvent): void {
    if (this.#isFull || event.kind === "input" || event.kind === "secret") return;
    this.#writer.write(event);
    this.#bytes += EVENT_BYTES + (event.kind === "output" ? event.bytes.length : 0);
    if (event.kind === "marker") this.#bytes += event.name.length;
    if (!this.#isFull) return;
    this.#writer.write({ timeMs: event.timeMs, kind: "marker", name: JSON.stringify({ note: "full" } satisfies Note) });
    this.#writer.close();
  }
}

let started = 0;

/** For `LiveSession.launch`. There is no recorder unless the agent's session has a spool. `name` is the title. */
export function agentRecorderFor(agent: AgentCall | undefined, name?: string) {
  return (settings: ProgramSettings): AgentRecorder | undefined =>
    orUndefined(() => {
      const session = agent && recordedSession(agent)?.session;
      const folder = session && folderWithRoom(session);
      if (!agent || !session || !folder) return undefined;
      const id = [Date.now(), process.pid, started++].map((number) => number.toString(36)).join("-");
      const recorder = new AgentTerminalRecorder(join(folder, `${id}.trec`), session, settings, name);
      recorder.visit(agent, false);
      return recorder;
    });
}
