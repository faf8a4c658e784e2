/** What the status line says about a session. */

import { accessSync, constants, existsSync } from "node:fs";
import { spoolPath } from "./paths.ts";
import { UNKNOWN_SESSION } from "./record.ts";
import { readShareStatus, shareState } from "./share-status.ts";
import { recentTrouble } from "./trouble.ts";

interface SessionStatus {
  sessionId: string | null;
  state: "idle" | "recording" | "live" | "stuck" | "shared";
  url: string | null;
  /** Why a live share is not being updated. */
  stuck?: string;
  /** Whether a hook of this session, or one whose session is not known, has had trouble. */
  trouble: boolean;
}

export function sessionStatus(sessionId: string | undefined): SessionStatus {
  const logged = recentTrouble().some((trouble) => [undefined, UNKNOWN_SESSION, sessionId].includes(trouble.sessionId));
  if (!sessionId) return { sessionId: null, state: "idle", url: null, trouble: logged };
  const share = readShareStatus(sessionId);
  const isRecorded = existsSync(spoolPath(sessionId));
  const state = share ? shareState(share) : isRecorded ? "recording" : "idle";
  // On a read-only disk a failing hook cannot log its trouble, so test the spool itself.
  const trouble = logged || (isRecorded && !isWritable(spoolPath(sessionId)));
  return { sessionId, state, url: share?.url ?? null, stuck: share?.stuck, trouble };
}

export function describeStatus({ state, url, stuck, trouble }: SessionStatus): string {
  const words = [
    "trec:",
    state === "idle" ? "not recording" : state,
    url,
    stuck && `(${stuck})`,
    trouble && '(hook trouble: run "trec doctor")',
  ];
  return words.filter(Boolean).join(" ");
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
