/** What `init`, `uninstall` and `doctor` need to know about a harness. Each has one in its own folder. */

import type { HarnessName } from "../harness-names.ts";
import type { JsonDocument } from "./json-document.ts";

export interface Installer {
  name: HarnessName;
  /** The user's own folder for the harness. */
  home(): string;
  /** Its folder in a project. */
  projectFolder: string;
  /** The JSON file, in either folder, that holds hooks. */
  settingsFile: string;
  events: readonly string[];
  timeoutS(event: string): number;
  /** Whether the user's approval of a hook is lost when the hook moves up its list. */
  approvesByPosition: boolean;
  statusLine?: StatusLine;
  /** Whole files by their path in the folder. Each holds `FILE_MARK`. */
  files: Record<string, string>;
  /** What the user must still do after `init`. */
  nextSteps(target: InstallTarget): string[];
  /** What, in these settings or around them, would keep trec's entries from working. */
  obstacles(target: InstallTarget, settings: JsonDocument): Obstacle[];
}

/** Puts `trec statusline` in a harness's status line, and takes it out again. */
export interface StatusLine {
  /** `hidesUsers` is whether these settings override the user's own. */
  add(settings: JsonDocument, hidesUsers: boolean): void;
  remove(settings: JsonDocument): void;
  showsTrec(settings: JsonDocument): boolean;
}

/** One place to install in. */
export interface InstallTarget {
  installer: Installer;
  scope: "project" | "global";
  folder: string;
  settingsPath: string;
}

export interface Obstacle {
  /** `fail` stops recording; `warn` does not. */
  status: "fail" | "warn";
  message: string;
  hint: string;
  /** Whether `nextSteps` covers it, as it is to be expected straight after `init`. */
  isNextStep?: true;
}

/** Tells trec's file from one of the user's with the same name. Never reword it. */
export const FILE_MARK = 'Written by "trec init". Delete this line to keep your own changes.';
