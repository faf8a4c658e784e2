/**
 * Keeps a session private once it has been. The server remembers that while the share exists. The empty file
 * `shares/<session>/private` also covers a deleted share and another server. Only `share --public` removes it.
 */

import { existsSync } from "node:fs";
import { makeShareFolder, shareFile } from "../agents/spool/paths.ts";
import { cannotRun } from "../base/errors.ts";
import { removeFile } from "../files/folders.ts";
import { writeFile } from "../files/write.ts";
import { noPrivateShares, type ShareClient } from "./client.ts";
import type { OpenRequest, ShareInfo } from "./protocol.ts";

const markerPath = (sessionId: string) => shareFile(sessionId, "private");

export const isPrivateSession = (sessionId: string) => existsSync(markerPath(sessionId));

export function markPrivate(sessionId: string): void {
  if (isPrivateSession(sessionId)) return;
  makeShareFolder(sessionId);
  writeFile(markerPath(sessionId), "", 0o600);
}

/** Opens the session's share, as a private one if the session is. Refuses a server that cannot do that. */
export async function openShare(client: ShareClient, sessionId: string, request: OpenRequest): Promise<ShareInfo> {
  const isPrivate = isPrivateSession(sessionId);
  if (isPrivate && !(await client.serverInfo())) throw noPrivateShares(client.target);
  const share = await client.open({ ...request, private: isPrivate || undefined });
  if (share.private) markPrivate(sessionId);
  return share;
}

/** Opens the session's share for `--public`. A private one stays so until the caller has uploaded, and changes it. */
export async function openToMakePublic(client: ShareClient, sessionId: string, request: OpenRequest) {
  if ((await client.serverInfo())?.membersOnly) {
    throw cannotRun("members_only", `Every share on ${client.target.server} is private.`, "Leave out --public.");
  }
  const share = await client.open(request);
  removeFile(markerPath(sessionId));
  return share;
}
