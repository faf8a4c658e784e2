/** Runs the status line of the user's own Claude Code settings, which a project's status line would otherwise hide. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isObject, parseObject } from "../../../base/json.ts";
import { orUndefined } from "../../../base/or-undefined.ts";
import { claudeHome } from "./home.ts";
import { PLAIN_STATUS_LINE, unwrapStatusLine } from "./status-line.ts";

/** The output as whole lines. Empty when the user has no status line. */
export function userStatusLine(input: string): string {
  const command = userCommand();
  if (!command) return "";
  // node:child_process is slow to load, and many users have no status line.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { stdout } = spawnSync(command, { shell: true, input: `${input}\n`, encoding: "utf8" });
  return stdout?.trim() ? `${stdout.trimEnd()}\n` : "";
}

function userCommand(): string | undefined {
  const text = orUndefined(() => readFileSync(join(claudeHome(), "settings.json"), "utf8")) ?? "";
  const statusLine = parseObject(text.trim())?.statusLine;
  if (!isObject(statusLine) || typeof statusLine.command !== "string") return undefined;
  const literal = JSON.stringify(statusLine.command);
  const own: string = JSON.parse(unwrapStatusLine(literal) ?? literal);
  return own === PLAIN_STATUS_LINE || own.includes("statusline --inherit") ? undefined : own;
}
