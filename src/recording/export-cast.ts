/** Exports a recording as an asciicast file. */

import { shellWord } from "../base/shell-word.ts";
import { keepMemoryFlat } from "../base/v8-tuning.ts";
import { writeChunks } from "../files/write.ts";
import { Redactor } from "../redact/redactor.ts";
import { inBatches } from "./batches.ts";
import { castLines } from "./cast-writer.ts";
import type { Recording, RecordingHeader } from "./events.ts";
import { withoutStart } from "./opening-screen.ts";
import { type Retiming, retime } from "./retime.ts";

/** The command as a shell line. Undefined when it holds a secret, or names the recorder's folder, user or host. */
function publicCommand({ command, shell, cwd, home, user, host }: RecordingHeader): string | undefined {
  if (shell || !command) return undefined;
  const [program, flag, script] = command;
  const line =
    program === "/bin/sh" && flag === "-c" && command.length === 3 ? `${script}` : command.map(shellWord).join(" ");
  const isPrivate = [cwd, home, user, host].some((name) => name && name !== "/" && command.join(" ").includes(name));
  return isPrivate || new Redactor().find(line).length > 0 ? undefined : line;
}

/** Writes the whole file or none. */
export async function exportCast(
  { recording, retiming, signal }: { recording: Recording; retiming: Retiming; signal: AbortSignal },
  path: string,
  version: 2 | 3,
): Promise<void> {
  keepMemoryFlat();
  const { header, events } = await withoutStart(recording, retiming.fromMs ?? 0, signal);
  const lines = castLines(header, retime(events(), retiming), { version, command: publicCommand(header) });
  await writeChunks(path, inBatches(lines), { mode: 0o600, signal });
}
