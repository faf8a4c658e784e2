/** The named sessions of this machine, reached through their keepers. */

import { cannotRun, errnoOf, toTrecError } from "../base/errors.ts";
import type { FromAgent, LaunchRequest } from "../session/contract.ts";
import type { AgentCall } from "../session/observer.ts";
import type { AbsentStatus, Caller, ListedStatus, LiveStatus } from "./caller.ts";
import { callKeeper } from "./keeper/call.ts";
import { keeperFiles, readRecord, sessionNames } from "./keeper/files.ts";

/** `status` never waits, so a keeper that takes longer than this to answer it is suspended or stuck. */
const STATUS_TIMEOUT_MS = 5000;

const codeIs = (error: unknown, ...codes: string[]) => codes.includes(errnoOf(error) ?? "");

/** A call such as `wait` may take any time, so it has no timeout. It fails when a periodic `status` call times out. */
async function callWhileAlive(session: string, method: string, params: unknown, signal?: AbortSignal) {
  const giveUp = new AbortController();
  const onAbort = () => giveUp.abort(signal?.reason);
  const timeOut = () => {
    const hint = `"trec close ${session}" ends it by force.`;
    giveUp.abort(cannotRun("session_unreachable", `The session ${session} does not answer.`, hint));
  };
  const ifUnreachable = (error: unknown) => codeIs(error, "session_unreachable") && giveUp.abort(error);
  const probe = () => callWhileAlive(session, "status", { session }).catch(ifUnreachable);
  const timer =
    method === "status" ? setTimeout(timeOut, STATUS_TIMEOUT_MS) : setInterval(probe, STATUS_TIMEOUT_MS / 2);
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

/** If the keeper does not answer, kills it and every process that its program started. */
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
  // An old session of this name is closed if its program has ended. If not, the new keeper reports `name_taken`.
  await callWhileAlive(name, "close", { session: name, ifExited: true }).catch((error) => {
    if (!codeIs(error, "no_session", "session_lost")) throw error;
  });
  const { spawnKeeper } = await import("./keeper/spawn.ts");
  return spawnKeeper(name, request);
}

export function callNamed(session: string, method: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
  if (method === "status") return status(session, (params as FromAgent).agent);
  const isForceful = method === "close" && !(params as { ifExited?: boolean }).ifExited;
  return isForceful ? close(session, params) : callWhileAlive(session, method, params, signal);
}

/** Cannot launch, list or kill. It keeps the code for those out of the commands that must start fastest. */
export const runningSessions = ((method: string, params: { session: string }, signal?: AbortSignal) =>
  callWhileAlive(params.session, method, params, signal)) as Caller;

/** A caller for processes without a Host. It serves every method but `snapshot`, for named sessions only. */
export const namedSessions = (async (method: string, params: Record<string, unknown>, signal?: AbortSignal) => {
  if (method === "list") return { sessions: await listNamed((params as FromAgent).agent) };
  if (method !== "launch") return callNamed(String(params.session), method, params, signal);
  const { name, ...request } = params;
  return launchNamed(String(name), request as unknown as LaunchRequest);
}) as Caller;
