/** OSC 133, with which a shell marks its prompts and commands. */

import { collectString } from "./images/transfer.ts";
import type { Emulator } from "./xterm/emulator.ts";

export interface ShellMark {
  /** `prompt`: a prompt starts (A). `started`: a command's output starts (C). `finished`: the command has ended (D). */
  kind: "prompt" | "started" | "finished";
  /** The command's exit status, if the mark gives one. */
  status: number | null;
  /** Whether the mark came from the hooks that trec gave the shell. */
  isOwn: boolean;
  /** Those hooks say that the shell has rejected the line, and left it in its editor to be corrected. */
  keepsLine: boolean;
}

const KINDS: Record<string, ShellMark["kind"]> = { A: "prompt", C: "started", D: "finished" };
/** Marks a continuation prompt or a prompt at the right edge. */
const OTHER_PROMPT = /^k=[scr]$/;
const MAX_MARK_BYTES = 4096;

/** `listener` runs in the middle of a write, when the screen holds exactly the output that came before the mark. */
export function readShellMarks(emulator: Emulator, listener: (mark: ShellMark) => void): void {
  const take = ({ bytes }: { bytes: Buffer }) => {
    const [letter = "", ...fields] = bytes.toString("latin1", 0, MAX_MARK_BYTES).split(";");
    const kind = Object.hasOwn(KINDS, letter) && KINDS[letter];
    const status = /^\d{1,9}$/.test(fields[0] ?? "") ? Number(fields[0]) : null;
    if (kind && !fields.some((field) => OTHER_PROMPT.test(field)))
      listener({ kind, status, isOwn: fields.includes("aid=trec"), keepsLine: fields.includes("trec=kept") });
    return true;
  };
  emulator.onOsc(133, collectString(take));
}
