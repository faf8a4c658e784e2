/** The keys with which `exec` enters a command, so that the program takes its text as it is. */

import { badInput } from "../../base/errors.ts";
import { encodeKey, encodePaste, encodeText } from "../../input/encode-key.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import type { Prompt } from "./prompts.ts";

export interface LineKeys {
  text: string;
  /** Types `text` and Enter. */
  keys: string;
}

const ENTER = { key: "enter", ctrl: false, alt: false, shift: false };
const ERASE_LINE = { key: "u", ctrl: true, alt: false, shift: false };

/** Erases `text`, which stands before the cursor. Ctrl-C would not do: an editor may miss the signal while it draws. */
export function eraseKeys({ terminal }: HostedProgram, text: string): LineKeys {
  // One press for each line's text, and one for its line feed.
  return { text: "", keys: encodeKey(ERASE_LINE, terminal.modes).repeat(2 * text.split("\n").length) };
}

export function refuseTabs({ terminal, pty }: HostedProgram, text: string): void {
  if (!text.includes("\t") || terminal.modes.bracketedPaste || pty.lineSettings.canonical) return;
  const message = "The line holds a tab, which this program would take for the Tab key.";
  throw badInput("usage", message, "Use spaces, or the language's escape for a tab, such as \\t.");
}

/**
 * Removes from `lines` those to enter next, and returns their keys. `prompt` is the one that answered the lines before.
 * Most programs get one line at each prompt. A shell with marks takes them all, and so does an editor that has
 * stayed open for more, and may indent them itself.
 */
export function takeKeys({ terminal, commands }: HostedProgram, lines: string[], prompt: Prompt | undefined): LineKeys {
  const { modes } = terminal;
  const isOpenEdit = prompt?.kind === "continuation" && commands.editor.isSameEdit;
  const isIndented = isOpenEdit && terminal.mainScreen.textBeforeCursor().endsWith("  ");
  const takesAll = isOpenEdit || (commands.phase === "prompt" && modes.bracketedPaste);
  const text = lines.splice(0, takesAll ? lines.length : 1).join("\n");
  // A paste sets off no completion or key binding. But a shell may escape the quotes of one that continues a string.
  const isTyped = text === "" || (commands.phase === "entered" && !text.includes("\t"));
  const erase = isIndented && text !== "" ? encodeKey(ERASE_LINE, modes) : "";
  return { text, keys: erase + (isTyped ? encodeText : encodePaste)(text, modes) + encodeKey(ENTER, modes) };
}
