/** `shares/<session>/status.json`: what the sharing commands tell the status line. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isObject, parseObject } from "../../base/json.ts";
import { orUndefined } from "../../base/or-undefined.ts";
import { removeFile, statFile } from "../../files/folders.ts";
import { isRunning } from "../../files/running.ts";
import { writeFile } from "../../files/write.ts";
import { makeShareFolder, shareFile, shareFolder } from "./paths.ts";

const STATUS_VERSION = 1;

interface ShareLink {
  url: string;
  /** When the link stops working, in ISO 8601. */
  expiresAt?: string;
}

export interface ShareStatus extends ShareLink {
  /** The live uploader's process, while there is one. */
  pid?: number;
  /** Why the uploader cannot publish, while it cannot. */
  stuck?: string;
}

export const hasExpired = ({ expiresAt }: { expiresAt?: unknown }) => Date.parse(String(expiresAt)) <= Date.now();

const STATUS_FILE = "status.json";
/** Holds the id of the session's uploader, which touches it twice a second. */
export const PID_FILE = "uploader.pid";
/** If that file has not been touched for this long, its process id may have been reused. */
export const PID_STALE_MS = 120_000;

const statusPath = (sessionId: string) => shareFile(sessionId, STATUS_FILE);

/** Call after each upload, and again without `pid` when the uploader stops. `others` are shown once this link expires. */
export function writeShareStatus(sessionId: string, status: ShareStatus, others: ShareLink[] = []): void {
  makeShareFolder(sessionId);
  writeFile(statusPath(sessionId), `${JSON.stringify({ version: STATUS_VERSION, ...status, others })}\n`, 0o600);
}

/** Call when the session's last link is gone. */
export const clearShareStatus = (sessionId: string) => removeFile(statusPath(sessionId));

/**
 * The session's share, with `pid` only if that process still runs. Undefined when there is no share, it has
 * expired, or the file is damaged or from a newer trec: a status line has no room for an error.
 */
export const readShareStatus = (sessionId: string) => readStatusIn(shareFolder(sessionId));

/** As `readShareStatus`, for a caller that knows only the folder, whose name may be a hash of the session id. */
export function readStatusIn(folder: string): ShareStatus | undefined {
  const text = orUndefined(() => readFileSync(join(folder, STATUS_FILE), "utf8")) ?? "";
  const { version, others, ...newest } = parseObject(text) ?? {};
  const links: unknown[] = [newest, others].flat();
  const { url, pid, stuck, expiresAt } = links.filter(isObject).find((link) => !hasExpired(link)) ?? {};
  if (version !== STATUS_VERSION || typeof url !== "string") return undefined;
  const uploader = isRunning(pid) && hasRecentHeartbeat(folder) && { pid, ...(typeof stuck === "string" && { stuck }) };
  return { url, ...uploader, ...(typeof expiresAt === "string" && { expiresAt }) };
}

/** The word that the status line, `trec sessions` and `trec shares` show. */
export const shareState = ({ pid, stuck }: ShareStatus) => (stuck ? "stuck" : pid ? "live" : "shared");

function hasRecentHeartbeat(folder: string): boolean {
  const touchedAt = (file: string) => statFile(join(folder, file))?.mtimeMs ?? 0;
  return Date.now() - Math.max(touchedAt(STATUS_FILE), touchedAt(PID_FILE)) < PID_STALE_MS;
}
