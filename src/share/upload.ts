/** Publishes a local share with a person watching: it shows progress, and a failure says what is left to use. */

import { TrecError } from "../base/errors.ts";
import { exact, plural } from "../trace/plural.ts";
import { requirePrivateRoute } from "./address.ts";
import { ShareClient } from "./client.ts";
import type { LocalShare } from "./local.ts";
import { type Published, type PublishOptions, publish } from "./publish.ts";
import { chooseServer, chooseUploadTarget, type TargetChoice } from "./target.ts";

/** A terminal's line is redrawn. Anything else gets a line each time, so it gets them less often. */
const PROGRESS_MS = { terminal: 100, log: 5000 };

/** Says nothing without `notice`. */
export async function uploadShare(
  local: LocalShare,
  options: TargetChoice & Omit<PublishOptions, "onProgress"> & { signal: AbortSignal },
  notice?: (message: string) => void,
): Promise<Published> {
  const isTerminal = notice !== undefined && process.stderr.isTTY;
  const redraw = (text = "") => isTerminal && process.stderr.write(`\r${text}\x1b[K`);
  let shownAt = performance.now();
  let hasSent = false;
  const onProgress = (events: number) => {
    hasSent = true;
    if (performance.now() - shownAt < PROGRESS_MS[isTerminal ? "terminal" : "log"]) return;
    shownAt = performance.now();
    const text = `Uploaded ${exact(events)} of ${plural(local.report.events, "event")}…`;
    if (isTerminal) redraw(text);
    else notice?.(text);
  };
  const onRetry = ({ message }: TrecError, waitMs: number) => {
    redraw();
    notice?.(`${message} Trying again in ${(waitMs / 1000).toFixed(1)} s.`);
  };
  try {
    requirePrivateRoute(chooseServer(options));
    const client = new ShareClient(chooseUploadTarget(options), { onRetry, signal: options.signal });
    return await publish(client, local, { ...options, onProgress });
  } catch (error) {
    if (!(error instanceof TrecError)) throw error;
    const { preview } = local.files;
    const resume = `Part of it is up. Share it again${options.isNew ? ", without --new," : ""} to send the rest.`;
    const hint = [error.hint, ...(hasSent ? [resume] : []), `The redacted preview is ${preview}`].join("\n");
    throw new TrecError(error.exitCode, { ...error.toJSON(), hint, details: { ...error.details, preview } });
  } finally {
    redraw();
  }
}
