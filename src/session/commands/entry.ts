/** A typed line, with the state in which it was begun and how far the program has got with it. */

import type { Terminal } from "../../terminal/terminal.ts";
import { hasSameModes, type ReaderState } from "./prompts.ts";
import { MAX_ANSWER_KEYS, type TypedLine } from "./typed-line.ts";

export interface Entry extends TypedLine {
  reader: ReaderState;
  /** Its keys answer a question or a menu. They stay in the output, which then reads as the screen does in the end. */
  staysInOutput: boolean;
  /** It went to a command that a shell with marks is running, such as a REPL or a nested shell. */
  isNested: boolean;
  /** The terminal's count of line feeds, and its `cursorRow`, at the last key. */
  lineFeeds: number;
  row: number;
  /** A shell's mark has said that it runs. */
  hasStarted: boolean;
  /** By a mark, or because the line editor has ended, no more echo can come. */
  isEchoOver: boolean;
}

type EntryStart = Pick<Entry, "prompt" | "promptAlone" | "reader" | "echo" | "isAhead" | "staysInOutput">;

/** An entry with no keys yet. `continued` is the line before it, if the two are parts of one command. */
export function newEntry(start: EntryStart, continued?: Entry): Entry {
  return {
    ...start,
    firstPrompt: continued?.firstPrompt ?? start.promptAlone,
    earlierText: continued ? continued.earlierText + continued.text : "",
    text: "",
    lineFeeds: 0,
    row: 0,
    hasEscape: false,
    isEdited: false,
    isEntered: false,
    wasShown: false,
    isNested: false,
    hasStarted: false,
    isEchoOver: false,
  };
}

/** False once the program has left the draft's line, as it does after a key that answers a question. */
export function isStillTyped(draft: Entry, terminal: Terminal, reader: () => ReaderState): boolean {
  if (draft.lineFeeds === terminal.mainScreen.lineFeeds) return true;
  const now = reader();
  const isSameReader = now.group === draft.reader.group && hasSameModes(now, draft.reader);
  // An editor may be in the middle of drawing the text again, with the cursor anywhere.
  if (isSameReader && draft.text.length > MAX_ANSWER_KEYS) return true;
  const line = terminal.mainScreen.textBeforeCursor();
  const isShown = draft.text !== "" && line.endsWith(draft.text.slice(-1));
  const isCompleted = draft.isEdited && line !== draft.prompt && line.startsWith(draft.prompt);
  return isShown || isCompleted;
}
