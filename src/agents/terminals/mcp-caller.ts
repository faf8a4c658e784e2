/** Tells which agent made an MCP request. The server can outlive a session, so its environment does not say. */

import { orUndefined } from "../../base/or-undefined.ts";
import { readChunks } from "../../files/lines.ts";
import type { AgentCall } from "../../session/observer.ts";
import { CALLERS } from "../harnesses/callers.ts";
import { text } from "../import/fields.ts";
import { listSpools } from "../spool/paths.ts";

/** The hook that announces a call has only just run, so the call is near the end of one of the newest spools. */
const NEWEST_SPOOLS = 16;
const TAIL_BYTES = 1024 * 1024;

/** `meta` is the request's `_meta`. If it names only the tool call, the session is the one whose spool has that call. */
export function requestingAgent(meta: Record<string, unknown> = {}): AgentCall | undefined {
  for (const { mcp } of Object.values(CALLERS)) {
    if (!mcp) continue;
    const ids = mcp.ids(meta);
    const callId = text(ids.callId);
    const sessionIds = ids.sessionIds.flatMap((id) => text(id) ?? []);
    if (sessionIds.length > 0) return { sessionIds, callId };
    // The tool must work even where the spools cannot be read.
    const session = callId && orUndefined(() => sessionWithText(`"${mcp.hookCallField}":${JSON.stringify(callId)}`));
    if (session) return { sessionIds: [session], callId };
  }
}

function sessionWithText(wanted: string): string | undefined {
  for (const { path, bytes, name } of listSpools().slice(0, NEWEST_SPOOLS)) {
    const [tail] = readChunks(path, Math.max(0, bytes - TAIL_BYTES), TAIL_BYTES);
    if (tail?.includes(wanted)) return name;
  }
}
