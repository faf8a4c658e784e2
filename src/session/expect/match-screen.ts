/** Screen snapshots. The session compares and takes them, and the test framework's side reads and writes their files. */

import { diffArrays } from "diff";
import { badInput, checkFailed, TrecError } from "../../base/errors.ts";
import { escapeRegex } from "../../base/regex.ts";
import type { BlockLine } from "../../block/block.ts";
import { formatBlock } from "../../block/format.ts";
import { cropFrame } from "../../screen/crop.ts";
import { withRowsAbove } from "../../screen/fit.ts";
import type { Frame } from "../../screen/frame.ts";
import { compileRegion } from "../../screen/region.ts";
import { DEFAULTS, type MatchScreenRequest, type Pattern } from "../contract.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import { areaNow } from "../waits/look.ts";
import { blockMatcher } from "../waits/match-block.ts";
import { compileRegex } from "../waits/pattern.ts";
import { settle } from "../waits/waits.ts";
import { type Expectation, eventually } from "./eventually.ts";
import { readSnapshot, snapshotLines, snapshotText } from "./snapshot.ts";

/** Every line of both snapshots, with `-` before those only in the stored one, and `+` before those only on the screen. */
function difference(stored: string[], actual: string[]): string {
  const lines = diffArrays(stored, actual).flatMap(({ added, removed, value }) => {
    const sign = added ? "+" : removed ? "-" : " ";
    return value.map((line) => `${sign} ${line}`.trimEnd());
  });
  return ["- stored   + on the screen", ...lines].join("\n");
}

/** At least as many rows as the line takes. */
const rowCount = (line: BlockLine, cols: number) =>
  2 + (line.kind === "line" ? Math.floor((2 * line.text.length) / cols) : 0);

const maskRegex = ({ text, regex, flags }: Pattern) =>
  regex ? compileRegex(text, flags) : new RegExp(escapeRegex(text));

/** Returns the snapshot that should be stored, which is the stored one unless `update` asks for a new one. */
export async function matchScreen(program: HostedProgram, request: MatchScreenRequest, signal?: AbortSignal) {
  const { name, not, stored, update = "none", howToUpdate = "update the snapshot" } = request;
  const { identity, terminal } = program;
  const options = { ...request, masks: request.masks?.map(maskRegex) };
  const advice = `If the screen is right, ${howToUpdate}.`;
  if (stored === undefined && not) {
    throw badInput("usage", `There is no snapshot ${name}.`, "To expect another screen, name one that is stored.");
  }
  const block = stored === undefined ? undefined : readSnapshot(stored, name, options);
  const match = block && blockMatcher(block, identity);
  // A block that starts with any rows may go on with rows that have scrolled off. Each of its lines may wrap.
  const rowsAbove =
    block?.lines[0]?.kind === "rows" && !compileRegion(request)
      ? block.lines.reduce((sum, line) => sum + rowCount(line, terminal.size.cols), 0)
      : 0;
  const linesOf = (frame: Frame) =>
    snapshotLines(
      rowsAbove > 0 ? { ...withRowsAbove(frame, terminal.scrollback(rowsAbove)), rows: frame.rows } : frame,
      terminal.onAlternateScreen,
      options,
    );
  const textOf = (frame: Frame) => snapshotText(linesOf(frame), identity, options, block);

  if (stored === undefined || !match || (update === "all" && !not)) {
    await settle(program, request.settleMs ?? DEFAULTS.settleMs, request.timeoutMs ?? DEFAULTS.timeoutMs, signal);
    const area = areaNow(program, request);
    const frame = area ? cropFrame(terminal.frame(), area) : terminal.frame();
    if (stored !== undefined && match?.(linesOf(frame))) return stored;
    const actual = textOf(frame);
    if (update !== "none") return actual;
    throw checkFailed("expectation_failed", `There is no snapshot ${name}.`, `${advice}\n${actual.trimEnd()}`, {
      actual,
    });
  }

  const expectation: Expectation = {
    wanted: `match ${name}`,
    holds: ({ frame }) => match(linesOf(frame)) !== undefined,
    details: ({ frame }) => (not ? {} : { actual: textOf(frame) }),
  };
  try {
    await eventually(program, expectation, request, signal);
    return stored;
  } catch (error) {
    const actual = error instanceof TrecError && error.details?.actual;
    if (typeof actual !== "string") throw error;
    // The difference shows the whole screen, so the error does not repeat it.
    const hint = `${(error as TrecError).hint} ${advice}\n${difference(formatBlock(block), actual.trimEnd().split("\n"))}`;
    throw checkFailed("expectation_failed", `The screen does not match ${name}.`, hint, { actual });
  }
}
