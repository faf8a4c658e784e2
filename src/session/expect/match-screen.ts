/** Screen snapshots. The session compares and takes them, and the test framework's side reads and writes their files. */

import { diffArrays } from "diff";
import { badInput, checkFailed, TrecError } from "../../base/errors.ts";
import { cropFrame } from "../../screen/crop.ts";
import type { Frame } from "../../screen/frame.ts";
import { snapshotText } from "../../screen/snapshot-text.ts";
import { DEFAULTS, type MatchScreenRequest } from "../contract.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import { areaNow } from "../waits/look.ts";
import { compilePattern } from "../waits/pattern.ts";
import { settle } from "../waits/waits.ts";
import { type Expectation, eventually } from "./eventually.ts";

/** Every line of both snapshots, with `-` before those only in the stored one, and `+` before those only on the screen. */
function difference(stored: string, actual: string): string {
  const changes = diffArrays(stored.trim().split("\n"), actual.trim().split("\n"));
  const lines = changes.flatMap(({ added, removed, value }) => {
    const sign = added ? "+" : removed ? "-" : " ";
    return value.map((line) => `${sign} ${line}`.trimEnd());
  });
  return ["- stored   + on the screen", ...lines].join("\n");
}

/** Returns the snapshot that should be stored, which is the stored one unless `update` asks for a new one. */
export async function matchScreen(program: HostedProgram, request: MatchScreenRequest, signal?: AbortSignal) {
  const { name, not, update = "none", howToUpdate = "update the snapshot", ignoreStyle, ignoreCursor } = request;
  const stored = request.stored?.replaceAll("\r\n", "\n");
  const masks = request.masks?.map(compilePattern);
  const textOf = (frame: Frame) => snapshotText(frame, { masks, ignoreStyle, ignoreCursor });
  const advice = `If the screen is right, ${howToUpdate}.`;

  if (stored === undefined && not) {
    throw badInput("usage", `There is no snapshot ${name}.`, "To expect another screen, name one that is stored.");
  }
  if (stored === undefined || (update === "all" && !not)) {
    await settle(program, request.settleMs ?? DEFAULTS.settleMs, request.timeoutMs ?? DEFAULTS.timeoutMs, signal);
    const [frame, area] = [program.terminal.frame(), areaNow(program, request)];
    const actual = textOf(area ? cropFrame(frame, area) : frame);
    if (update !== "none") return actual;
    throw checkFailed("expectation_failed", `There is no snapshot ${name}.`, `${advice}\n${actual.trimEnd()}`, {
      actual,
    });
  }

  const expectation: Expectation = {
    wanted: `match ${name}`,
    holds: ({ frame }) => textOf(frame).trim() === stored.trim(),
    details: ({ frame }) => (not ? {} : { actual: textOf(frame) }),
  };
  try {
    await eventually(program, expectation, request, signal);
    return stored;
  } catch (error) {
    const actual = error instanceof TrecError && error.details?.actual;
    if (typeof actual !== "string") throw error;
    // The difference shows the whole screen, so the error does not repeat it.
    const hint = `${(error as TrecError).hint} ${advice}\n${difference(stored, actual)}`;
    throw checkFailed("expectation_failed", `The screen does not match ${name}.`, hint, { actual });
  }
}
