/** One program from start to finish: wait, perform the steps, and take the screen once it settles. */

import { checkFailed } from "../base/errors.ts";
import type { Controls, SendRequest, SettledScreen } from "./contract.ts";

export interface CapturePlan extends Omit<SendRequest, "timeoutMs"> {
  initialDelayMs: number;
  waitFor: string | undefined;
  settleMs: number;
  /** Bounds each wait and the final settle separately. */
  deadlineMs: number;
}

/** Leaves the program running. */
export async function captureScreen(
  session: Controls,
  plan: CapturePlan,
  signal?: AbortSignal,
): Promise<SettledScreen> {
  const { initialDelayMs, waitFor, secrets, paceMs, settleMs, deadlineMs, agent } = plan;
  const steps = [`sleep:${initialDelayMs}`, ...(waitFor === undefined ? [] : [`wait:${waitFor}`]), ...plan.steps];
  await session.send({ steps, secrets, paceMs, timeoutMs: deadlineMs }, signal);
  const screen = await session.screen({ settleMs, deadlineMs, output: true, agent }, signal);
  if (screen.outputBytes > 0 || screen.exit) return screen;
  const hint = "It is still running. It may be waiting for input, or need a longer --deadline-ms.";
  throw checkFailed("no_output", `The program printed nothing within ${deadlineMs} ms.`, hint, { screen: [] });
}
