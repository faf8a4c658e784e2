/** Writes a trimmed copy of a recording as a `.trec` file. */

import { inDraft } from "../files/write.ts";
import { withoutStart } from "./cuts.ts";
import type { EventSource } from "./events.ts";
import { type Retiming, retime } from "./retime.ts";
import { TrecWriter } from "./trec-writer.ts";

/** Writes the whole file or none. */
export async function exportTrec(
  source: EventSource,
  retiming: Retiming,
  path: string,
  signal: AbortSignal,
): Promise<void> {
  const { header, events } = await withoutStart(source, retiming.fromMs ?? 0, signal);
  const onFailure = (error: Error) => {
    throw error;
  };
  const write = async ({ draftPath }: { draftPath: string }) => {
    const writer = new TrecWriter(draftPath, { ...header, replaceable: true }, { overwrite: true, onFailure });
    try {
      for (const event of retime(events(), retiming)) writer.write(event);
    } finally {
      writer.close();
    }
  };
  await inDraft(path, signal, write, 0o600);
}
