/** Pictures are made to be published, so `export` and `tape` cover what is certainly a secret in them. */

import type { EventSource } from "../recording/events.ts";
import { timeline } from "../recording/timeline.ts";
import { CertainRedactor } from "../redact/screens/certain.ts";
import type { Frame } from "../screen/frame.ts";
import type { ExportJob } from "./export-job.ts";
import { withProgress } from "./progress.ts";

/** Gives a frame as it may be published. */
export type FrameCover = (frame: Frame) => Frame;

class SecretShown extends Error {}

/** For each job, a redactor that has seen all its screens. Absent until one of them shows a secret. */
const redactors = new WeakMap<ExportJob, CertainRedactor>();

function* outputOf(source: EventSource): Generator<Buffer> {
  for (const event of source.events({ borrow: true })) if (event.kind === "output") yield event.bytes;
}

async function learnSecrets(job: ExportJob, redactor: CertainRedactor): Promise<void> {
  const screens = withProgress(timeline(job.recording), { signal: job.interruption() });
  for await (const { frame } of screens) redactor.scan(frame);
  redactors.set(job, redactor);
  job.notice("A key or a token is hidden in the pictures. --no-redact keeps it.");
}

/**
 * Runs `write` with a cover for its frames. A secret must also be covered while it is being typed. So when the first
 * one shows, all the screens are searched, and `write`, which must leave nothing behind, starts again.
 */
export async function withSecretsCovered(job: ExportJob, write: (cover: FrameCover) => Promise<void>): Promise<void> {
  if (job.flags.noRedact) return write((frame) => frame);
  const redactor = redactors.get(job) ?? new CertainRedactor();
  const cover = (frame: Frame) => redactor.apply(frame);
  if (redactors.has(job)) return write(cover);
  redactor.scanOutput(outputOf(job.uncut));
  let isShown = false;
  try {
    await write((frame) => {
      isShown ||= cover(frame) !== frame;
      if (isShown) throw new SecretShown();
      return frame;
    });
  } catch (error) {
    if (!isShown) throw error;
    await learnSecrets(job, redactor);
    await write(cover);
  }
}
