/** The named sessions of this machine, reached through their keepers. */

import { cannotRun, errnoOf, toTrecError } from "../base/errors.ts";
import type { FromAgent, LaunchRequest } from "../session/contract.ts";
import type { AgentCall } from "../session/observer.ts";
import type { AbsentStatus, Caller, ListedStatus, LiveStatus } from "./caller.ts";
import { callKeeper } from "./keeper/call.ts";
import { keeperFiles, readRecord, sessionNames } from "./keeper/files.ts";

/** `status` does no waiting, so a keeper that takes longer to answer it has been stopped or is stuck. */
const PATIENCE_MS = 5000;

const codeIs = (error: unknown, ...codes: string[]) => codes.includes(errnoOf(error) ?? "");

/** A call may rightly wait for long. It is given up only when the keeper does not answer `status` either. */
async function callWhileAlive(session: string, method: string, params: unknown, signal?: AbortSignal) {
  const giveUp = new AbortController();
  const onAbort = () => giveUp.abort(signal?.reason);
  const check = () => {
    if (method !== "status") return callWhileAlive(session, "status", { session }).catch(ifUnreachable);
    const hint = `"trec close ${session}" ends it by force.`;
    return giveUp.abort(cannotRun("session_unreachable", `The session ${session} does not answer.`, hint));
  };
  const ifUnreachable = (error: unknown) => codeIs(error, "session_unreachable") && giveUp.abort(error);
  const timer = setInterval(check, method === "status" ? PATIENCE_MS : PATIENCE_MS / 2);
  signal?.addEventListener("abort", onAbort);
  try {
    signal?.throwIfAborted();
    return await callKeeper(session, method, params, giveUp.signal);
  } finally {
    clearInterval(timer);
    signal?.removeEventListener("abort", onAbort);
  }
}

function absentStatus(session: string, error: unknown): AbsentStatus {
  const { command, cwd, startedAt } = readRecord(keeperFiles(session)) ?? {};
  const { code, message, hint } = toTrecError(error);
  const state = code === "session_lost" ? "lost" : "unreachable";
  return { session, state, command, cwd, startedAt, problem: `${message} ${hint}` };
}

async function status(session: string, agent: AgentCall | undefined): Promise<ListedStatus> {
  try {
    return (await callWhileAlive(session, "status", { session, agent })) as LiveStatus;
  } catch (error) {
    if (codeIs(error, "session_lost")) return absentStatus(session, error);
    throw error;
  }
}

export async function listNamed(agent?: AgentCall): Promise<ListedStatus[]> {
  const listed = (session: string) =>
    status(session, agent).catch((error) => (codeIs(error, "no_session") ? [] : absentStatus(session, error)));
  return (await Promise.all(sessionNames().map(listed))).flat();
}

/** A keeper that cannot be asked is ended by force, with all that its program started. */
async function close(session: string, params: unknown): Promise<unknown> {
  try {
    return await callWhileAlive(session, "close", params);
  } catch (error) {
    if (!codeIs(error, "session_lost", "session_unreachable", "protocol_mismatch")) throw error;
    if (await (await import("./keeper/name-lock.ts")).NameLock.revoke(keeperFiles(session))) return { exit: null };
    const message = `The keeper of the session ${session} can be neither reached nor ended from here.`;
    throw cannotRun("session_unreachable", message, "Close it from where it was launched.");
  }
}

export async function launchNamed(name: string, request: LaunchRequest): Promise<LiveStatus> {
  // A session whose program has ended gives up its name. Whether the name is free is the new keeper's to find.
  await callWhileAlive(name, "close", { session: name, ifExited: true }).catch((error) => {
    if (!codeIs(error, "no_session", "session_lost")) throw error;
  });
  const { spawnKeeper } = await import("./keeper/spawn.ts");
  return spawnKeeper(name, request);
}

/** Any of a session's own methods. */
export function callNamed(session: string, method: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
  if (method === "status") return status(session, (params as FromAgent).agent);
  const isForceful = method === "close" && !(params as { ifExited?: boolean }).ifExited;
  return isForceful ? close(session, params) : callWhileAlive(session, method, params, signal);
}

/** For a process that runs no sessions of its own, and renders what it is given itself. */
export const namedSessions = (async (method: string, params: Record<string, unknown>, signal?: AbortSignal) => {
  if (method === "list") return { sessions: await listNamed((params as FromAgent).agent) };
  if (method !== "launch") return callNamed(String(params.session), method, params, signal);
  const { name, ...request } = params;
  return launchNamed(String(name), request as unknown as LaunchRequest);
}) as Caller;
