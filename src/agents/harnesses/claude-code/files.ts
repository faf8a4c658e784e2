/** Where Claude Code keeps a session's files. */

import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orUndefined } from "../../../base/or-undefined.ts";
import { filesBelow, listFolder, sizeOf } from "../../../files/folders.ts";
import { MAX_LINE_BYTES } from "../../../files/lines.ts";
import { readJsonObject } from "../../../files/read.ts";
import type { Checkouts, NativeHeader, SessionFile, SubagentFile } from "../../harness.ts";
import { type Fields, text } from "../../import/fields.ts";
import { peekRecords } from "../../import/records.ts";
import { claudeHome } from "./home.ts";
import type { ClaudeState } from "./state.ts";

/** Claude Code cuts a project folder's name here, and adds a hash. */
const PROJECT_NAME_LENGTH = 200;
/** Claude Code's internal agents are skipped, because their files repeat the session's history, usage included. */
const HELPER_AGENT = /^a(?:compact|side_question|prompt_suggestion)-/;

export function readHeader(record: Fields, path: string): NativeHeader | undefined {
  const isTurn = (record.type === "user" || record.type === "assistant") && record.message !== undefined;
  if (!isTurn && !(text(record.uuid) && text(record.sessionId) && text(record.cwd))) return undefined;
  // In version 1 a resumed session's file begins with records of the earlier session.
  const name = basename(path).replace(/\..*/, "");
  const isNamedById = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(name);
  return {
    sessionId: (isNamedById ? name : text(record.sessionId)) ?? (name || "unknown"),
    harnessVersion: text(record.version),
    cwd: text(record.cwd),
    gitBranch: text(record.gitBranch),
    isSubagent: record.isSidechain === true,
  };
}

export function sessionFiles(checkouts?: Checkouts): SessionFile[] {
  const projects = join(claudeHome(), "projects");
  const stems = checkouts?.roots.map((root) => root.replace(/[^A-Za-z0-9]/g, "-").slice(0, PROJECT_NAME_LENGTH));
  return listFolder(projects).flatMap(({ name }) => {
    const folder = join(projects, name);
    if (!checkouts || stems?.some((stem) => name.startsWith(stem))) return transcriptsIn(folder);
    // Another project's unreadable file must not stop the listing of this project.
    return orUndefined(() => checkouts.holds(recordedCwd(folder) ?? "")) ? transcriptsIn(folder) : [];
  });
}

function transcriptsIn(folder: string): SessionFile[] {
  return listFolder(folder)
    .filter(({ name }) => name.endsWith(".jsonl") && !name.startsWith("agent-"))
    .map(({ name }) => ({ id: name.slice(0, -".jsonl".length), path: `${folder}/${name}` }));
}

/** The `cwd` of one session in a project's folder. A link or a setting can keep the folder's name from showing it. */
function recordedCwd(folder: string): string | undefined {
  for (const { path } of transcriptsIn(folder)) {
    for (const { cwd } of peekRecords(path)) if (typeof cwd === "string") return cwd;
  }
}

export function subagentFiles(path: string, state: ClaudeState): SubagentFile[] {
  // All of a session's subagents are in one folder, however they nest.
  if (state.isSubagent) return [];
  const found = new Map<string, SubagentFile>();
  for (const file of filesBelow(join(state.sessionFolder, "subagents"), 2)) {
    const agent = /^agent-([\w-]+)\.jsonl$/.exec(basename(file))?.[1];
    if (!agent || HELPER_AGENT.test(agent)) continue;
    const sidecarPath = file.replace(/jsonl$/, "meta.json");
    const sidecar = (sizeOf(sidecarPath) && readJsonObject(sidecarPath)) || {};
    const callId = text(sidecar.toolUseId) ?? state.launches.get(agent) ?? state.launches.get(basename(dirname(file)));
    const details = { callId, name: text(sidecar.agentType), description: text(sidecar.description) };
    found.set(agent, { path: file, agent, ...details });
  }
  // Before version 2.1 subagents' files were beside the transcript.
  for (const [agent, callId] of state.launches) {
    if (found.has(agent) || !/^[\w-]{1,100}$/.test(agent)) continue;
    const file = join(dirname(path), `agent-${agent}.jsonl`);
    if (sizeOf(file) !== undefined) found.set(agent, { path: file, agent, callId });
  }
  return [...found.values()].map((file) => ({ ...file, agent: namelessAgentId(file.agent) }));
}

/** A subagent's id can hold the name that it was given. Ids are not redacted, so this removes the name. */
export function namelessAgentId(id: string): string {
  return id.replace(/^a.+-(?=[\da-f]{16}$)/, "a");
}

/**
 * Reads a large output for which the transcript has only a preview and a path. Any tool could print such a path, so
 * only its file name is used, inside this session's own folder. That also finds the file after the session is moved.
 */
export function readPersistedOutput(preview: string, sessionFolder: string): string | undefined {
  const name = /[/\\]tool-results[/\\]([\w.-]+)$/m.exec(preview.slice(0, 4096))?.[1];
  if (!name) return undefined;
  return orUndefined(() => {
    const path = join(realpathSync(sessionFolder), "tool-results", name);
    const size = realpathSync(path) === path ? sizeOf(path) : undefined;
    return size && size <= MAX_LINE_BYTES / 4 ? readFileSync(path, "utf8") : undefined;
  });
}
