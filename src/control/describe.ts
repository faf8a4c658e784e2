/** Formats sessions and matches as text, for the command line and for MCP. */

import { plural } from "../base/plural.ts";
import { shellWord } from "../base/shell-word.ts";
import { table } from "../base/table.ts";
import { INITIAL_MODES } from "../input/modes.ts";
import { describeExit } from "../pty/exit-status.ts";
import type { Match } from "../screen/find.ts";
import { marksText } from "../screen/marks.ts";
import type { CommandOutput, WaitRequest, WaitResult } from "../session/contract.ts";
import type { ListedStatus, LiveStatus, Results } from "./caller.ts";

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

/** A line for each: the column, the row, and then each group as JSON. */
export function describeMatches(matches: readonly Match[]): string {
  const line = ({ x, y, groups = [] }: Match) => [x, y, ...groups.map((group) => JSON.stringify(group))].join(" ");
  return matches.map(line).join("\n");
}

/** The match of a wait. After a wait for several texts, the first line is the one that matched, as it was given. */
export function describeWaitMatch({ match, index }: Omit<WaitResult, "exit">, texts: WaitRequest["texts"]): string {
  if (!match) return "";
  const which = index === undefined ? undefined : texts?.[index];
  return [typeof which === "object" ? which.text : (which ?? []), describeMatches([match])].flat().join("\n");
}

/** A shown screen's text, with its marks if it has them. */
export function describeShown({ text, cursor = null, marks }: Partial<Results["show"]>): string | undefined {
  return (marks ? text + marksText(cursor, marks) : text)?.trimEnd();
}

const WAITS_FOR = {
  input: "The command is waiting for input: answer it with send.",
  "rest-of-line": "The line is not complete: exec the rest, or send ctrl-c.",
  "full-screen": "A full-screen program is open: use show and send.",
};

/** Sentences for what the result of `exec` or `read` says besides its output and its exit status. */
export function describeOutput({ state, omittedLines, waitsFor, prompt, untypedLines, exit }: CommandOutput): string[] {
  return [
    omittedLines > 0 && `Left out the first ${plural(omittedLines, "line")}.`,
    state === "running" && (waitsFor ? WAITS_FOR[waitsFor] : "The command is still running."),
    state === "ended" && `The session's program has ended with status ${exit}.`,
    prompt !== undefined && `Took ${JSON.stringify(prompt)} for the prompt.`,
    untypedLines !== undefined && `Did not type the last ${plural(untypedLines, "line")}.`,
  ].filter((note) => note !== false);
}
