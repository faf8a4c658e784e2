/** Which agent made an MCP request. The server outlives `/clear`, so the request says, and its environment does not. */

import { isObject } from "../../base/json.ts";
import { readChunks } from "../../files/lines.ts";
import type { AgentCall } from "../../session/observer.ts";
import { listSpools, type SpoolFile } from "../spool/paths.ts";

/** The hook that announces a call has only just run, so the call is near the end of one of the newest spools. */
const NEWEST_SPOOLS = 16;
const TAIL_BYTES = 1024 * 1024;

const textOf = (value: unknown) => (typeof value === "string" && value !== "" ? value : undefined);

function announces({ path, bytes }: SpoolFile, callId: string): boolean {
  const [tail] = readChunks(path, Math.max(0, bytes - TAIL_BYTES), TAIL_BYTES);
  return tail?.includes(`"tool_use_id":${JSON.stringify(callId)}`) === true;
}

/** `meta` is the request's `_meta`. Claude Code names the call alone; Codex names its session too. */
export function requestingAgent(meta: Record<string, unknown> = {}): AgentCall | undefined {
  const callId = textOf(meta["claudecode/toolUseId"]) ?? textOf(meta.callId);
  const turn = meta["x-codex-turn-metadata"];
  const sessionIds = [isObject(turn) && turn.session_id, meta.threadId].flatMap((id) => textOf(id) ?? []);
  if (sessionIds.length > 0) return { sessionIds, callId };
  if (callId === undefined) return undefined;
  try {
    const spools = listSpools().slice(0, NEWEST_SPOOLS);
    const spool = spools.find((spool) => announces(spool, callId));
    return spool && { sessionIds: [spool.name], callId };
  } catch {
    // The tool must work even where the spools cannot be read.
    return undefined;
  }
}
