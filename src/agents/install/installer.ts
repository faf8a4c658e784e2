/** What `init`, `uninstall` and `doctor` need to know about a harness. It is part of the `Harness`. */

import type { HarnessName } from "../harness-names.ts";
import type { JsonDocument } from "./json-document.ts";

export interface Installer {
  name: HarnessName;
  /** The user's own folder for the harness. */
  home(): string;
  projectFolder: string;
  /** The JSON file, in either folder, that holds hooks. */
  settingsFile: string;
  events: readonly string[];
  timeoutS(event: string): number;
  /** Whether the user's approval of a hook is lost when the hook moves up its list. */
  approvesByPosition: boolean;
  statusLine?: StatusLine;
  /** Files that trec writes whole, by their path in the folder. Each must contain `FILE_MARK`. */
  files: Record<string, string>;
  /** What the user must still do after `init`. */
  nextSteps(target: InstallTarget): string[];
  /** What, in these settings or around them, would keep trec's entries from working. */
  obstacles(target: InstallTarget, settings: JsonDocument): Obstacle[];
  /** The `trec mcp` servers that are set up in `folder`. Only for a harness that withholds variables from them. */
  mcpServers?(folder: string): McpServerEntry[];
}

export interface McpServerEntry {
  settingsPath: string;
  /** The value of TREC_RUNTIME_DIR that the server gets when the harness is started from this shell. */
  runtimeVariable: string | undefined;
  /** What the user must do for the server to get this shell's value. */
  howToPass: string;
}

/** Puts `trec statusline` in a harness's status line, and takes it out again. */
export interface StatusLine {
  /** `overridesUser` is whether these settings take precedence over the user's own. */
  add(settings: JsonDocument, overridesUser: boolean): void;
  remove(settings: JsonDocument): void;
  showsTrec(settings: JsonDocument): boolean;
}

/** The settings of one harness, for one project or for the user. */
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
  /** The obstacle is expected straight after `init`, and `nextSteps` already says what to do. */
  isNextStep?: true;
}

/** Distinguishes trec's file from a user's file with the same name. Never reword it. */
export const FILE_MARK = 'Written by "trec init". Delete this line to keep your own changes.';
