/** Formats sessions and matches as text, for the command line and for MCP. */

import { shellWord } from "../base/shell-word.ts";
import { table } from "../base/table.ts";
import { INITIAL_MODES } from "../input/modes.ts";
import { describeExit } from "../pty/exit-status.ts";
import type { Match } from "../screen/find.ts";
import type { ListedStatus, LiveStatus } from "./caller.ts";

function commandLine(command: readonly string[] = []): string {
  return command.map(shellWord).join(" ").replaceAll("\n", "\\n");
}

function stateOf(status: ListedStatus): string {
  if ("problem" in status) return status.state === "lost" ? "lost (its keeper was killed)" : status.state;
  return status.exit ? describeExit(status.exit).replace(/^was /, "") : "running";
}

function activeModes({ modes }: LiveStatus): string {
  const initial: Record<string, unknown> = { ...INITIAL_MODES, alternateScreen: false };
  const active = Object.entries(modes).filter(([name, value]) => value !== initial[name]);
  return active.map(([name, value]) => (value === true ? name : `${name}=${value}`)).join(" ") || "none";
}

export function describeStatus(status: ListedStatus): string {
  const { session, command, cwd, startedAt } = status;
  const more =
    "problem" in status
      ? { problem: status.problem }
      : { size: `${status.cols}x${status.rows}`, pid: status.pid, title: status.title, modes: activeModes(status) };
  const fields = { session, state: stateOf(status), command: commandLine(command), cwd, started: startedAt, ...more };
  return Object.entries(fields)
    .map(([name, value]) => `${`${name}:`.padEnd(9)}${value ?? ""}`.trimEnd())
    .join("\n");
}

export function describeSessions(sessions: readonly ListedStatus[]): string {
  return table(sessions.map((status) => [status.session, stateOf(status), commandLine(status.command)]));
}

export function describeMatches(matches: readonly Match[]): string {
  return matches.map(({ x, y }) => `${x} ${y}`).join("\n");
}
