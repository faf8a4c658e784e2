/** Works out what `init` and `uninstall` would write. Nothing here changes the disk: see apply.ts. */

import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { IDENTITIES } from "../harnesses/identities.ts";
import { addHooks, removeHooks, spoolHooks } from "./hook-entries.ts";
import { FILE_MARK, type InstallTarget } from "./installer.ts";
import { digest, readReceipt, receiptPath, receiptText } from "./receipt.ts";
import { checkEventLists, parseSettings, readExactly } from "./settings-file.ts";

/** Null stands for no file. */
export interface FileRewrite {
  path: string;
  before: string | null;
  after: string | null;
}

export interface InstallPlan {
  target: InstallTarget;
  /** Changes to the harness's files. */
  changes: FileRewrite[];
  /** The new text of trec's receipt, if it changes. Null deletes the receipt. */
  receipt?: { path: string; after: string | null };
  warnings: string[];
}

const isChange = ({ before, after }: FileRewrite) => before !== after;

export function planInit(target: InstallTarget): InstallPlan {
  const { installer, settingsPath: path, scope } = target;
  const before = readExactly(path);
  const settings = parseSettings(path, before);
  checkEventLists(path, settings, installer.events);
  addHooks(settings, installer);
  installer.statusLine?.add(settings, scope === "project");

  const warnings = installer
    .obstacles(target, settings)
    .flatMap(({ message, hint, isNextStep }) => (isNextStep ? [] : `${message} ${hint}`));
  const files = ownFiles(target, warnings);
  const changes = [{ path, before, after: settings.text }, ...files].filter(isChange);
  if (settings.text === before) return { target, changes, warnings };
  const receipt = receiptText(path, { before: withoutTrec(target, before).text, after: digest(settings.text) });
  return { target, changes, receipt: { path: receiptPath(path), after: receipt }, warnings };
}

export function planUninstall(target: InstallTarget): InstallPlan {
  const { settingsPath: path } = target;
  const before = readExactly(path);
  const { text: after, leftPlaceholder } = withoutTrec(target, before);
  const files = ownFiles(target, []).map((file) => ({ ...file, after: null }));
  const changes = [{ path, before, after }, ...files].filter(isChange);

  const warnings: string[] = [];
  if (leftPlaceholder) {
    const why = `${IDENTITIES[target.installer.name].title} approves hooks by position, and moving your later ones would switch them off`;
    warnings.push(`An entry that does nothing now holds the place of trec's in ${path}: ${why}.`);
  }
  const rest = parseSettings(path, after);
  if (spoolHooks(rest).length > 0 || target.installer.statusLine?.showsTrec(rest)) {
    warnings.push(`${path} still runs trec, in commands that "trec init" did not write. Remove those by hand.`);
  }
  const receipt = existsSync(receiptPath(path)) ? { path: receiptPath(path), after: null } : undefined;
  return { target, changes, receipt, warnings };
}

/** The settings without trec's entries. If the file has not changed since `init`, this is its exact earlier text. */
function withoutTrec(target: InstallTarget, text: string | null): { text: string | null; leftPlaceholder?: boolean } {
  if (text === null) return { text };
  const { installer, settingsPath: path } = target;
  const receipt = readReceipt(path);
  // Deleting a link would leave trec's entries in the file that it points to.
  const isLink = lstatSync(path).isSymbolicLink();
  if (receipt?.after === digest(text)) return { text: receipt.before ?? (isLink ? "{}\n" : null) };

  const settings = parseSettings(path, text);
  const installed = settings.text;
  const leftPlaceholder = removeHooks(settings, installer);
  installer.statusLine?.remove(settings);
  if (settings.text === installed) return { text };
  const wasThere = typeof receipt?.before === "string" || isLink;
  const isEmpty = JSON.stringify(settings.get()) === "{}";
  return { text: isEmpty && !wasThere ? null : settings.text, leftPlaceholder };
}

/** The writes for `installer.files`. A file without `FILE_MARK` is the user's, and gets a warning instead. */
function ownFiles({ installer, folder }: InstallTarget, warnings: string[]): FileRewrite[] {
  return Object.entries(installer.files).flatMap(([name, text]) => {
    const path = join(folder, name);
    const before = readExactly(path);
    // Git may have checked the file out with other line endings.
    const after = before?.replaceAll("\r\n", "\n") === text ? before : text;
    if (before === null || before.includes(FILE_MARK)) return { path, before, after };
    warnings.push(`${path} is your own, and was left as it is. Delete it to get trec's.`);
    return [];
  });
}
