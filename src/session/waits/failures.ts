/** Errors that include the screen, the program's state, and any terminal query that got no answer. */

import { checkFailed, type TrecError } from "../../base/errors.ts";
import { describeExit } from "../../pty/exit-status.ts";
import { textRows } from "../../screen/text.ts";
import type { HostedProgram } from "../program/hosted-program.ts";

/** Matches the hint of every error from `failure`. Redaction uses it to find text that may quote a screen. */
export const FAILURE_WITH_SCREEN = /The program is running and |Its last screen may say why/;

/** `advice` is added to the hint only if the program is still running. */
export function failure(program: HostedProgram, code: string, message: string, advice: string): TrecError {
  const { exit, lastOutputAt, terminal } = program;
  const unansweredQueries = terminal.unansweredQueries;
  const quietMs = lastOutputAt === undefined ? null : Math.round(performance.now() - lastOutputAt);
  const printed = quietMs === null ? "has printed nothing" : `last printed ${quietMs} ms ago`;
  const queries = unansweredQueries.map((query) => JSON.stringify(query).replaceAll("\\u001b", "\\e")).join(", ");
  const hint = [
    exit ? `The program ${describeExit(exit)}. Its last screen may say why.` : `The program is running and ${printed}.`,
    queries && `It sent queries that got no answer: ${queries}.`,
    !exit && advice,
  ];
  return checkFailed(code, message, hint.filter(Boolean).join(" "), {
    screen: textRows(terminal.frame().lines),
    running: !exit,
    exit,
    quietMs,
    unansweredQueries,
  });
}
