/** What the keys sent to a program say about the line that they type. */

export interface TypedLine {
  /** The cursor's line, up to the cursor, when the first key was sent. */
  prompt: string;
  /** `prompt` without the output that stood before it on its line. */
  promptAlone: string;
  /** If the line continues a command: the prompt at which that began, and its earlier lines. Else `promptAlone` and "". */
  firstPrompt: string;
  earlierText: string;
  /** The characters typed, with a line feed between lines. Unreliable once `isEdited`. */
  text: string;
  /** A key such as Tab or an arrow has changed the line in a way that only the program knows. */
  isEdited: boolean;
  /** Escape was pressed, so an editor may take the next keys for commands. */
  hasEscape: boolean;
  /** Who shows the keys. At a password prompt nobody does, and a program in raw mode may not. */
  echo: "kernel" | "program" | "none";
  /** It was begun before the program had answered the line before it. */
  isAhead: boolean;
  /** Its text was on the screen when Enter was sent. */
  wasShown: boolean;
  isEntered: boolean;
}

/** Text this short may be keys that a program acts on at once, such as `y` or `q`. */
export const MAX_ANSWER_KEYS = 2;
/** The echo of a longer text is not looked for. */
const MAX_TEXT_LENGTH = 64 * 1024;

/** A bracketed paste, Enter in the kitty keyboard protocol, another escape sequence, a control character, or text. */
const KEYS =
  /\x1b\[200~([^\x1b]*)\x1b\[201~|(\r\n?|\n|\x1b\[13u)|\x1b(?:\[[0-?]*[@-~]|O?.)?|[\0-\x1f\x7f]|([^\0-\x1f\x7f]+)/gs;
/** Ctrl-C and Ctrl-U, plain and in the kitty keyboard protocol. */
const CLEARS_LINE = /^(?:[\x03\x15]|\x1b\[(?:99|117);5u)$/;
const ESCAPE = /^\x1b(?:\[27u)?$/;

/** Applies one write to `line`. Several lines in one write count as one entry. */
export function addKeys(line: TypedLine, bytes: Uint8Array): void {
  const keys = Buffer.from(bytes.subarray(-MAX_TEXT_LENGTH)).toString();
  for (const [key, pasted, enter, text] of keys.matchAll(KEYS)) {
    if (enter) line.isEntered = true;
    if (enter || text || pasted) line.text += text ?? pasted?.replaceAll("\r", "\n") ?? "\n";
    else if (key === "\x7f") line.text = line.text.replace(/.$/u, "");
    else if (CLEARS_LINE.test(key)) Object.assign(line, { text: "", isEdited: false, hasEscape: false });
    else Object.assign(line, { isEdited: true, hasEscape: line.hasEscape || ESCAPE.test(key) });
  }
  if (line.text.length > MAX_TEXT_LENGTH) Object.assign(line, { text: "", isEdited: true });
}

export const hasKeys = ({ text, isEdited }: TypedLine) => isEdited || text.trim() !== "";
