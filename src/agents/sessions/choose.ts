/** Lists a repository's agent sessions, and chooses the one that a command means. */

import { cannotRun } from "../../base/errors.ts";
import { HARNESS_NAMES, type HarnessName } from "../harness-names.ts";
import { IDENTITIES } from "../harnesses/identities.ts";
import { type AgentSession, findSessions, type SessionFilter } from "./find.ts";
import { repositoryAt } from "./repository.ts";

export interface SessionChoice {
  harness?: HarnessName;
  nativeSessionId?: string;
}

/** The sessions of every worktree of the repository, newest first, except those in which nothing happened. */
export function* listSessions(filter: Pick<SessionFilter, "harness" | "onUnreadable">): Generator<AgentSession> {
  const { harness, onUnreadable = () => {} } = filter;
  for (const session of findSessions({ harness, checkouts: repositoryAt(process.cwd()), onUnreadable })) {
    if (session.title !== undefined) yield session;
  }
}

/**
 * The session with that id, in any repository. With no id it is the calling agent's own session, or else the newest
 * of this worktree, or else the newest of the repository's other worktrees.
 */
export function chooseSession({ nativeSessionId: id, harness }: SessionChoice): AgentSession {
  if (id === undefined) return callingSession(harness) ?? latestSession(harness);
  const [session] = findSessions({ harness, id });
  if (session) return session;
  const message = `There is no ${harness ?? "agent"} session ${JSON.stringify(id)} on this machine.`;
  throw cannotRun("no_such_session", message, 'Run "trec sessions" to list the sessions of this repository.');
}

function callingSession(chosen: HarnessName | undefined): AgentSession | undefined {
  // One agent can run another, so the environment may name several sessions.
  const callers = (chosen ? [chosen] : HARNESS_NAMES).flatMap((harness) => {
    const variable = IDENTITIES[harness].sessionVariables.find((name) => process.env[name]);
    return variable ? [{ harness, id: process.env[variable] ?? "", variable }] : [];
  });
  const [first] = callers;
  if (!first) return undefined;
  // When agents are nested, the innermost one runs this command, and so has written most recently.
  const [session] = callers
    .flatMap((caller) => [...findSessions(caller)])
    .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
  if (session) return session;
  const message = `${first.variable} says that this command runs in session ${first.id}, which has no files here.`;
  const hint = `Name a session with --native-session-id, or unset ${first.variable} to take the repository's newest.`;
  throw cannotRun("no_such_session", message, hint);
}

function latestSession(harness: HarnessName | undefined): AgentSession {
  const { root, isOwnCheckout } = repositoryAt(process.cwd());
  let inOtherWorktree: AgentSession | undefined;
  for (const session of listSessions({ harness })) {
    if (session.cwd && isOwnCheckout(session.cwd)) return session;
    inOtherWorktree ??= session;
  }
  if (inOtherWorktree) return inOtherWorktree;
  const hint = "Run this where the agent worked, or name a session with --native-session-id.";
  throw cannotRun("no_sessions", `No ${harness ?? "agent"} session has run in ${root}.`, hint);
}
