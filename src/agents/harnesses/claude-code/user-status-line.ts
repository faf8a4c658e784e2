/** Runs the status line in the user's own Claude Code settings, on behalf of a project's that hides it. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isObject, parseObject } from "../../../base/json.ts";
import { claudeHome } from "./home.ts";
import { PLAIN_STATUS_LINE, unwrapStatusLine } from "./status-commands.ts";

/** Its output as whole lines, or nothing when the user has none. */
export function userStatusLine(input: string): string {
  const command = userCommand();
  if (!command) return "";
  // Loaded here because it is slow to load, and many users have no status line.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { stdout } = spawnSync(command, { shell: true, input: `${input}\n`, encoding: "utf8" });
  return stdout?.trim() ? `${stdout.trimEnd()}\n` : "";
}

function userCommand(): string | undefined {
  let text: string;
  try {
    text = readFileSync(join(claudeHome(), "settings.json"), "utf8");
  } catch {
    return undefined;
  }
  const statusLine = parseObject(text.trim())?.statusLine;
  if (!isObject(statusLine) || typeof statusLine.command !== "string") return undefined;
  const literal = JSON.stringify(statusLine.command);
  const own: string = JSON.parse(unwrapStatusLine(literal) ?? literal);
  return own === PLAIN_STATUS_LINE || own.includes("statusline --inherit") ? undefined : own;
}
