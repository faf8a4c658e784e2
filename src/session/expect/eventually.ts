/** How every assertion waits, and how it words its failure. */

import { checkFailed, type ErrorDetails } from "../../base/errors.ts";
import { inRange, MAX_DELAY_MS } from "../../base/ranges.ts";
import { describeExit, type ExitStatus } from "../../pty/exit-status.ts";
import { cropFrame } from "../../screen/crop.ts";
import type { Frame } from "../../screen/frame.ts";
import type { Rectangle } from "../../screen/image.ts";
import { compileRegion, describeRegion, type RegionQuery } from "../../screen/region.ts";
import { textRows } from "../../screen/text.ts";
import { DEFAULTS } from "../contract.ts";
import type { HostedProgram } from "../program/hosted-program.ts";

/** What an assertion looks at. */
export interface Observed {
  /** The region as a screen of its own, or else the whole screen. */
  frame: Frame;
  /** Where that is on the screen. */
  area: Rectangle;
  exit: ExitStatus | null;
}

export interface Expectation {
  /** These make the sentence "Expected SUBJECT to WANTED". Without a subject, it is the region or the screen. */
  subject?: string;
  wanted: string;
  /** Undefined means that there is nothing to judge yet. It satisfies neither the assertion nor its opposite. */
  holds(observed: Observed): boolean | undefined;
  /** Says what was there instead. It is called only after a failure. */
  seen?(observed: Observed): string;
  details?(observed: Observed): ErrorDetails;
}

interface ExpectOptions extends RegionQuery {
  not?: boolean;
  timeoutMs?: number;
}

/** Such as `the screen not to show "x"`. */
export function describeExpectation({ subject, wanted }: Expectation, options: ExpectOptions): string {
  const region = describeRegion(options);
  const whole = [subject, region].filter(Boolean).join(" in ") || "the screen";
  return `${whole} ${options.not ? "not " : ""}to ${wanted}`;
}

/** Checks after each output. Throws if the program ends or the time runs out first. */
export async function eventually(
  program: HostedProgram,
  expectation: Expectation,
  options: ExpectOptions,
  signal?: AbortSignal,
): Promise<void> {
  const timeoutMs = inRange("timeoutMs", options.timeoutMs ?? DEFAULTS.timeoutMs, 0, MAX_DELAY_MS);
  const locate = compileRegion(options);
  const observe = () => {
    const { terminal, exit } = program;
    const frame = terminal.frame();
    if (!locate) return { observed: { frame, area: { x: 0, y: 0, width: frame.cols, height: frame.rows }, exit } };
    const { area, missing } = locate(frame);
    return { observed: area && { frame: cropFrame(frame, area), area, exit }, missing };
  };
  const check = () => {
    const { observed } = observe();
    if (observed && expectation.holds(observed) === !options.not) return true;
    return program.exit ? false : undefined;
  };
  program.pty.catchUp();
  if (await program.until(check, timeoutMs, signal)) return;

  const { observed, missing } = observe();
  const ending = program.exit ? `The program ${describeExit(program.exit)}.` : `Waited ${timeoutMs} ms.`;
  const seen = observed ? expectation.seen?.(observed) : missing?.message;
  const details = {
    screen: textRows(program.terminal.frame().lines),
    ...(observed && expectation.details?.(observed)),
  };
  const message = `Expected ${describeExpectation(expectation, options)}.`;
  throw checkFailed("expectation_failed", message, [seen, ending].filter(Boolean).join(" "), details);
}
