/** Rewrites a finished recording without the secrets that it proved to hold. */

import { realpathSync, renameSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { newDraftPath } from "../../files/drafts.ts";
import { statFile } from "../../files/folders.ts";
import type { RecordingHeader } from "../../recording/events.ts";
import { openRecording } from "../../recording/open.ts";
import { TrecWriter } from "../../recording/trec-writer.ts";
import { withoutSecrets } from "../secrets/hindsight.ts";

/** Does nothing if the file at `path` is no longer the one that was started with `header`. */
export function eraseSecrets(path: string, header: RecordingHeader, secrets: readonly string[]): void {
  if (secrets.length === 0 || !statFile(path)?.isFile()) return;
  const target = realpathSync(path);
  const recording = openRecording(target);
  if (recording.header.startedAt !== header.startedAt) return;
  const events = withoutSecrets(() => recording.events(), secrets);
  if (!events) return;
  const draft = newDraftPath(dirname(target), basename(target));
  const onFailure = (error: Error) => {
    throw error;
  };
  try {
    const writer = new TrecWriter(draft, header, { overwrite: false, onFailure });
    let isWhole = false;
    for (const event of events) {
      writer.write(event);
      isWhole = event.kind === "exit";
    }
    if (isWhole) writer.close();
    else writer.flush();
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
