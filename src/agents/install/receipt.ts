/**
 * A receipt records what a settings file held before `init`. Without it, `uninstall` cannot tell whether an empty
 * `"hooks": { }`, or the file itself, was there before.
 */

import { hash } from "node:crypto";
import { readVersioned } from "../../files/read.ts";
import { homePath } from "../../home/paths.ts";

const RECEIPT_VERSION = 1;

interface InstallReceipt {
  /** The text without trec's entries, or null when there was no file. */
  before: string | null;
  /** The `digest` of the text that `init` wrote. */
  after: string;
}

export const digest = (text: string) => hash("sha256", text);

export function receiptPath(settingsPath: string): string {
  return homePath("installs", `${digest(settingsPath).slice(0, 16)}.json`);
}

export function receiptText(settingsPath: string, { before, after }: InstallReceipt): string {
  return `${JSON.stringify({ version: RECEIPT_VERSION, path: settingsPath, before, after })}\n`;
}

/** A damaged receipt counts as none: trec's entries can be removed without it. */
export function readReceipt(settingsPath: string): InstallReceipt | undefined {
  const refusal = `A newer trec set up ${settingsPath}.`;
  const { before, after } = readVersioned(receiptPath(settingsPath), RECEIPT_VERSION, refusal) ?? {};
  return typeof after === "string" && (before === null || typeof before === "string") ? { before, after } : undefined;
}
