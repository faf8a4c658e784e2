/** Describes a plan's writes to the user. An agent may read the output, so it must hold no API key. */

import { diffArrays, diffLines } from "diff";
import { isObject } from "../../base/json.ts";
import { replaceMatches } from "../../redact/ranges.ts";
import { Redactor } from "../../redact/redactor.ts";
import type { FileRewrite, InstallPlan } from "./plan.ts";
import { parseSettings } from "./settings-file.ts";

interface ReportedWrite {
  path: string;
  action: "create" | "update" | "delete";
  /** For trec's own files, whose content is private: what the file is for. */
  purpose?: string;
  /** For the harness's files: what is added and removed, and nothing around it, since settings may hold keys. */
  diff?: string;
}

const DONE = { create: "Created", update: "Updated", delete: "Deleted" };

export function listWrites({ target, changes, receipt }: InstallPlan): ReportedWrite[] {
  const writes = changes.map((change): ReportedWrite => {
    const action = change.after === null ? "delete" : change.before === null ? "create" : "update";
    const describe = change.path === target.settingsPath ? describeSettings : describeLines;
    return { path: change.path, action, diff: describe(change) };
  });
  if (!receipt) return writes;
  const purpose = "the settings as they were, for uninstall";
  return [...writes, { path: receipt.path, action: receipt.after === null ? "delete" : "create", purpose }];
}

export function describeWrites(writes: ReportedWrite[], isDryRun: boolean): string[] {
  return writes.flatMap(({ path, action, purpose, diff }) => {
    const line = `${isDryRun ? `Would ${action}` : DONE[action]} ${path}${purpose ? ` (${purpose})` : ""}`;
    return isDryRun && diff ? [line, diff] : [line];
  });
}

/** A diff by lines, for a file that trec writes whole. */
function describeLines({ before, after }: FileRewrite): string {
  const parts = diffLines(before ?? "", after ?? "", { stripTrailingCr: true });
  const lines = parts.flatMap(({ added, removed, value }) => {
    const changed = added || removed ? value.replace(/\n$/, "").split("\n") : [];
    return changed.map((line) => `${added ? "+" : "-"} ${line}`.trimEnd());
  });
  return lines.join("\n");
}

/** A diff by JSON values. A diff by lines would also show a neighbour that gained a comma, or all of a minified file. */
function describeSettings({ path, before, after }: FileRewrite): string {
  const text = changedValues("", parseSettings(path, before).get(), parseSettings(path, after).get()).join("\n");
  // The user's own status line is among the changes, and may pass a key to its script.
  const secrets = new Redactor().find(text).filter(({ rule }) => rule !== "user-name");
  return replaceMatches(text, secrets);
}

function changedValues(path: string, before: unknown, after: unknown): string[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  const [from, to] = [before ?? {}, after ?? {}];
  if (isObject(from) && isObject(to)) {
    const keys = Object.keys({ ...from, ...to });
    return keys.flatMap((key) => changedValues(path ? `${path}.${key}` : key, from[key], to[key]));
  }
  const [old, fresh] = [before ?? [], after ?? []];
  if (Array.isArray(old) && Array.isArray(fresh)) return changedItems(path, old, fresh);
  return [...line("-", path, before), ...line("+", path, after)];
}

function changedItems(path: string, before: unknown[], after: unknown[]): string[] {
  if (before.length === after.length)
    return before.flatMap((item, i) => changedValues(`${path}[${i}]`, item, after[i]));
  const parts = diffArrays(before, after, { comparator: (a, b) => JSON.stringify(a) === JSON.stringify(b) });
  return parts.flatMap(({ added, removed, value }) => {
    return added || removed ? value.flatMap((item) => line(added ? "+" : "-", `${path}[]`, item)) : [];
  });
}

function line(sign: "+" | "-", path: string, value: unknown): string[] {
  return value === undefined ? [] : [`${sign} ${path}: ${JSON.stringify(value)}`];
}
