/** A receipt, `published/ID.json`, notes which server a share of this device is on. Sharing works without it. */

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hasExpired } from "../agents/spool/share-status.ts";
import { badInput } from "../base/errors.ts";
import { parseObject } from "../base/json.ts";
import { onFile } from "../files/errors.ts";
import { listFolder } from "../files/folders.ts";
import { readText } from "../files/read.ts";
import { writeFile } from "../files/write.ts";
import { homeFolder, homePath } from "../home/paths.ts";
import { SHARE_ID, type ShareKind } from "./protocol.ts";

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

export function removeReceipt(id: string): void {
  onFile("write", pathOf(id), () => rmSync(pathOf(id), { force: true }));
}

/** A damaged receipt counts as missing. */
export function readReceipt(id: string): Receipt | undefined {
  if (!SHARE_ID.test(id) || !existsSync(pathOf(id))) return undefined;
  const { version, ...receipt } = parseObject(readText(pathOf(id))) ?? {};
  if (typeof version === "number" && version > VERSION) {
    throw badInput("newer_version", `${pathOf(id)} was written by a newer trec.`, "Upgrade trec.");
  }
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
