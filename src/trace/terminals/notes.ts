/** What the recording of an agent's terminal says beside the output. Each note is a marker whose name is JSON. */

import { parseObject } from "../../base/json.ts";

/** An agent's call reached the terminal. */
export interface CallNote {
  note: "call";
  session: string;
  /** The harness's id for the call, if it gave one. */
  callId?: string;
  /** The size of the session's spool just then, which tells what calls were open. */
  spoolBytes: number;
  /** The screen as it stands here was handed to the agent. */
  looks: boolean;
}

export type Note =
  | CallNote
  /** A person who is attached pressed a key. */
  | { note: "person" }
  /** The program ended. The agent may still look at its screen. */
  | { note: "exit"; status?: number }
  /** The recording has reached its limit, and stops. */
  | { note: "full" };

/** Undefined for a marker that is no note. A field of the wrong type is dropped. */
export function readNote(marker: string): Note | undefined {
  const { note, session, callId, spoolBytes, looks, status } = parseObject(marker) ?? {};
  if (note === "person" || note === "full") return { note };
  if (note === "exit") return { note, status: typeof status === "number" ? status : undefined };
  if (note !== "call" || typeof session !== "string") return undefined;
  return {
    note,
    session,
    callId: typeof callId === "string" ? callId : undefined,
    spoolBytes: typeof spoolBytes === "number" ? spoolBytes : 0,
    looks: looks === true,
  };
}
