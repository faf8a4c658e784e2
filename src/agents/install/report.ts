/** Describes a plan's writes to the user. */

import { describeLines, describeSettings } from "./changes.ts";
import type { InstallPlan } from "./plan.ts";

export interface ReportedWrite {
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
