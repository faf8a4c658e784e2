/**
 * What this device notes of its shares. A receipt, `published/ID.json`, says which server a share is on. A session's
 * status file has the link that the status line and `trec sessions` show. Sharing works without either.
 */

import { join } from "node:path";
import { clearShareStatus, hasExpired, type ShareStatus, writeShareStatus } from "../agents/spool/share-status.ts";
import { listFolder, removeFile } from "../files/folders.ts";
import { readVersioned } from "../files/read.ts";
import { writeFile } from "../files/write.ts";
import { homeFolder, homePath } from "../home/paths.ts";
import type { ShareClient } from "./client.ts";
import { SHARE_ID, type ShareInfo, type ShareKind } from "./protocol.ts";

const VERSION = 1;
const FOLDER = "published";

export interface Receipt {
  id: string;
  url: string;
  server: string;
  kind: ShareKind;
  sessionId: string;
  /** When this device last shared it, in ISO 8601. */
  sharedAt: string;
  /** In ISO 8601. */
  expiresAt?: string;
}

const pathOf = (id: string) => homePath(FOLDER, `${id}.json`);

export function writeReceipt(receipt: Receipt): void {
  const path = join(homeFolder(FOLDER), `${receipt.id}.json`);
  writeFile(path, `${JSON.stringify({ version: VERSION, ...receipt })}\n`, 0o600);
}

export const removeReceipt = (id: string) => removeFile(pathOf(id));

/** A damaged receipt counts as missing. */
export function readReceipt(id: string): Receipt | undefined {
  if (!SHARE_ID.test(id)) return undefined;
  const { version, ...receipt } = readVersioned(pathOf(id), VERSION) ?? {};
  const isWhole = ["url", "server", "kind", "sessionId", "sharedAt"].every((key) => typeof receipt[key] === "string");
  return isWhole ? ({ ...receipt, id } as Receipt) : undefined;
}

/** Newest first. */
export function listReceipts(): Receipt[] {
  const receipts = listFolder(homePath(FOLDER)).flatMap(({ name }) => readReceipt(name.replace(/\.json$/, "")) ?? []);
  return receipts.sort((a, b) => Date.parse(b.sharedAt) - Date.parse(a.sharedAt));
}

/** The session's links, other than the share `id`, that have not expired. Newest first. */
export function otherLinksOf(sessionId: string, id: string): Pick<Receipt, "url" | "expiresAt">[] {
  const others = listReceipts().filter((receipt) => receipt.sessionId === sessionId && receipt.id !== id);
  return others.filter((receipt) => !hasExpired(receipt)).map(({ url, expiresAt }) => ({ url, expiresAt }));
}

/** Makes `share` the link that is shown. */
export function showLink(client: ShareClient, share: ShareInfo, sessionId: string, uploader: Partial<ShareStatus>) {
  const link = { url: client.linkOf(share), expiresAt: share.expiresAt ?? undefined };
  writeShareStatus(sessionId, { ...link, ...uploader }, otherLinksOf(sessionId, share.id));
}

/** Takes the deleted share `id` out of the status. `shown` is the status to keep, if that is of another link. */
export function dropLink(sessionId: string, id: string, shown?: ShareStatus): void {
  const others = otherLinksOf(sessionId, id);
  const status = shown ?? others[0];
  const rest = others.filter(({ url }) => url !== status?.url);
  if (status) writeShareStatus(sessionId, status, rest);
  else clearShareStatus(sessionId);
}
