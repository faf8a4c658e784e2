/** A spool logs one session's hook calls, one a line. docs/reference/agent-recording.md describes the format. */

import { badInput } from "../../base/errors.ts";
import { isObject } from "../../base/json.ts";
import { HARNESS_NAMES, type HarnessName } from "../harness-names.ts";

export const SPOOL_VERSION = 1;

/** The session of a hook call that named none. */
export const UNKNOWN_SESSION = "unknown";

export interface SpoolRecord {
  version: typeof SPOOL_VERSION;
  /** When the hook ran, in ISO 8601. Order records by their place in the file, not by this. */
  time: string;
  harness: HarnessName;
  /** The harness's name for the hook event. */
  event: string;
  /** The harness's own session id. */
  sessionId: string;
  /** The hook's stdin. Empty when that was not a JSON object. */
  payload: Record<string, unknown>;
  /** The hook's stdin, when it was neither blank nor a JSON object. */
  raw?: string;
}

/** Checks a parsed line. Returns undefined for one that is not a record, and throws for one from a newer trec. */
export function toSpoolRecord(value: unknown): SpoolRecord | undefined {
  if (!isObject(value) || typeof value.version !== "number" || value.harness === undefined) return undefined;
  if (value.version > SPOOL_VERSION) {
    const message = `This spool is version ${value.version}, and this trec reads up to version ${SPOOL_VERSION}.`;
    throw badInput("newer_version", message, "Upgrade trec.");
  }
  const isRecord =
    HARNESS_NAMES.includes(value.harness as HarnessName) &&
    [value.time, value.event, value.sessionId].every((field) => typeof field === "string") &&
    value.sessionId !== "" &&
    isObject(value.payload);
  return isRecord ? (value as unknown as SpoolRecord) : undefined;
}
