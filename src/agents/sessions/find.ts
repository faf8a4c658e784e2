/** Finds agent sessions, from the harnesses' own files and from the spools, so that it works with or without hooks. */

import { TrecError } from "../../base/errors.ts";
import { sizeOf, statFile } from "../../files/folders.ts";
import { nothingSkipped } from "../../trace/file.ts";
import { headline } from "../../trace/summary.ts";
import type { Checkouts, Harness, Transcript } from "../harness.ts";
import { HARNESS_NAMES, type HarnessName } from "../harness-names.ts";
import { HARNESSES } from "../harnesses/all.ts";
import type { Fields } from "../import/fields.ts";
import { newCursor, readNewEvents, type SessionFiles, surveySpool } from "../import/importer.ts";
import { listSpools, sessionFileName } from "../spool/paths.ts";

export interface AgentSession extends SessionFiles {
  id: string;
  cwd?: string;
  /** Not redacted. Absent for a session in which nothing has happened yet. */
  title?: string;
  /** When its files last changed, in ISO 8601. */
  updatedAt: string;
}

export interface SessionFilter {
  harness?: HarnessName;
  id?: string;
  checkouts?: Checkouts;
  /** Called for each session that is left out because it cannot be read. Without it, such a session is an error. */
  onUnreadable?(error: TrecError): void;
}

interface SessionCandidate {
  native?: { harness: HarnessName; id: string; path: string };
  spool?: string;
  modifiedMs: number;
}

/** Newest first. Files are opened only as sessions are asked for, so the first few come quickly. */
export function* findSessions(filter: SessionFilter): Generator<AgentSession> {
  for (const candidate of listCandidates(filter)) {
    let session: AgentSession | undefined;
    try {
      session = identify(candidate, filter);
      if (session) session.title = readTitle(session);
    } catch (error) {
      if (!(error instanceof TrecError)) throw error;
      // A session known to match stays in the list, so that an older one is never taken for the latest.
      if (session) session.title = "";
      else if (filter.onUnreadable) filter.onUnreadable(error);
      else throw error;
    }
    if (session) yield session;
  }
}

function listCandidates({ harness, id, checkouts }: SessionFilter): SessionCandidate[] {
  const spools = new Map(listSpools(id).map((spool) => [spool.name, spool]));
  const candidates: SessionCandidate[] = [];
  for (const name of harness ? [harness] : HARNESS_NAMES) {
    for (const file of HARNESSES[name].sessionFiles(checkouts)) {
      const stat = id === undefined || file.id === id ? statFile(file.path) : undefined;
      if (!stat) continue;
      const spool = spools.get(sessionFileName(file.id));
      if (spool) spools.delete(spool.name);
      const modifiedMs = Math.max(file.modifiedMs ?? stat.mtimeMs, spool?.modifiedMs ?? 0);
      candidates.push({ native: { harness: name, ...file }, spool: spool?.path, modifiedMs });
    }
  }
  for (const { path, modifiedMs } of spools.values()) candidates.push({ spool: path, modifiedMs });
  return candidates.sort((a, b) => b.modifiedMs - a.modifiedMs);
}

/** The session that the files hold, if it passes the filter. */
function identify({ native, spool, modifiedMs }: SessionCandidate, filter: SessionFilter): AgentSession | undefined {
  const isElsewhere = (cwd: string | undefined) => filter.checkouts && !(cwd && filter.checkouts.holds(cwd));
  const updatedAt = new Date(modifiedMs).toISOString();
  if (native) {
    const { harness, id, path } = native;
    const quickCwd = HARNESSES[harness].peekCwd?.(path);
    if (quickCwd && isElsewhere(quickCwd)) return undefined;
    const header = HARNESSES[harness].store.header({ path, id }, true);
    if (header) {
      const isWanted = !isElsewhere(header.cwd) && (!header.isSubagent || filter.id !== undefined);
      return isWanted ? { harness, id, cwd: header.cwd, updatedAt, transcript: path, spool } : undefined;
    }
  }
  const survey = spool === undefined ? undefined : surveySpool(spool);
  if (!survey) return undefined;
  const { harness, sessionId: id, cwd } = survey;
  if (isElsewhere(cwd) || (filter.harness && filter.harness !== harness)) return undefined;
  const transcript = survey.transcript && sizeOf(survey.transcript) ? survey.transcript : undefined;
  return { harness, id, cwd, updatedAt, transcript, spool };
}

/** The title, or else the first prompt, read without a full import. Undefined if no work was asked for or done. */
export function readTitle(files: SessionFiles): string | undefined {
  const prompt = firstPrompt(files);
  if (prompt === undefined || !files.transcript) return prompt;
  const title = lastTitle(HARNESSES[files.harness], { path: files.transcript, id: files.id });
  return title === undefined ? prompt : headline(title);
}

/** A harness writes its title repeatedly, so the last records are usually enough. */
function lastTitle(harness: Harness, transcript: Transcript): string | undefined {
  const { store } = harness;
  const scan = (records: Iterable<Fields>) => {
    const state = harness.newState(transcript.path);
    let title: string | undefined;
    for (const record of records) {
      for (const draft of harness.parse(record, state, "") ?? []) if (draft.kind === "title") title = draft.text;
    }
    return { title, state };
  };
  const { title, state } = scan(store.lastRecords?.(transcript) ?? []);
  if (title !== undefined || !harness.hasPendingTitle?.(state)) return title;
  return scan(store.read(transcript, store.start(transcript, false), { skipped: nothingSkipped(), final: true })).title;
}

function firstPrompt(files: SessionFiles): string | undefined {
  let command = "";
  for (const event of readNewEvents(newCursor(files), { final: true })) {
    if (event.kind === "reply" || event.kind === "tool_call") return command;
    if (event.kind !== "prompt") continue;
    // A slash command such as /clear is work only if the model answers it.
    if (!event.text.startsWith("/")) return headline(event.text);
    command = headline(event.text);
  }
}
