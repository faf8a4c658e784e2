/** Notes are markers in the recording of an agent's terminal that say who used it and when. A note's name is JSON. */

import { parseObject } from "../../base/json.ts";
import type { Rectangle } from "../../screen/image.ts";

/** Identifies an agent's tool call. */
export interface CallNames {
  session: string;
  /** The harness's id for the call, if it gave one. */
  callId?: string;
  /** The size of the session's spool at that moment, from which `OpenCalls` finds the running calls. */
  spoolBytes: number;
}

/** An agent's call reached the terminal, to send input or to read the screen. */
export interface CallNote extends CallNames {
  note: "call";
  /** The agent was given the screen as it is at this point. */
  looks: boolean;
  /** The rectangles that it was given cut out of their rows: a region, and highlighted text. */
  parts?: readonly Rectangle[];
}

export type Note =
  | CallNote
  /** A call got its result or error, which may hold any of the terminal's text so far. */
  | ({ note: "answer" } & CallNames)
  /** A person who is attached pressed a key. */
  | { note: "person" }
  /** The program ended. The agent may still look at its screen. */
  | { note: "exit"; status?: number }
  /** The recording has reached its limit, and stops. */
  | { note: "full" };

const isRectangle = (value: Partial<Rectangle> | null) =>
  [value?.x, value?.y, value?.width, value?.height].every((number) => Number.isInteger(number) && Number(number) >= 0);

/** Undefined for a marker that is not a note. A field of the wrong type is dropped. */
export function readNote(marker: string): Note | undefined {
  const { note, session, callId, spoolBytes, looks, parts, status } = parseObject(marker) ?? {};
  if (note === "person" || note === "full") return { note };
  if (note === "exit") return { note, status: typeof status === "number" ? status : undefined };
  if ((note !== "call" && note !== "answer") || typeof session !== "string") return undefined;
  const names = {
    session,
    callId: typeof callId === "string" ? callId : undefined,
    spoolBytes: typeof spoolBytes === "number" ? spoolBytes : 0,
  };
  if (note === "answer") return { note, ...names };
  return { note, ...names, looks: looks === true, ...(Array.isArray(parts) && { parts: parts.filter(isRectangle) }) };
}
