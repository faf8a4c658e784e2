/** Finds terminal escape sequences in a trace's text. Pure, so the page and the Markdown writer share it. */

const SGR = /\[([\d;:]*)m/;
const CONTROL_SEQUENCE = /\[[0-?]*[ -/]*[@-~]/;
const ONE_LINE_STRING = /[\]P_^X][^\x07\x1b\n]*(?:\x07|\x1b\\)/;
const SHORT = /[ -/]+[0-~]|[=>78MDEc]/;

/** An escape sequence. Group 1 holds its parameters if it sets colours or styles (SGR). */
export const ESCAPE = RegExp(
  `\x1b(?:${SGR.source}|${CONTROL_SEQUENCE.source}|${ONE_LINE_STRING.source}|${SHORT.source})`,
  "g",
);

/** Characters that would be invisible, or would reorder the text around them. */
export const UNSEEN = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export function stripEscapes(text: string): string {
  return text.includes("\x1b") ? text.replace(ESCAPE, "") : text;
}

/** Names one of the `UNSEEN` characters, as `\x07` or `\u202e`. */
export function nameUnseen(character: string): string {
  const code = character.charCodeAt(0);
  return code > 0xff ? `\\u${code.toString(16)}` : `\\x${code.toString(16).padStart(2, "0")}`;
}

/** Keeps the last state of each line that a program redrew with carriage returns, as progress bars do. */
export function settleLines(output: string): string {
  if (!output.includes("\r")) return output;
  const settle = (line: string) => {
    const states = line.split("\r");
    const last = states.findLastIndex((state) => stripEscapes(state) !== "");
    // Colours set by the overwritten states still hold.
    return states.map((state, i) => (i === last ? state : (state.match(ESCAPE) ?? []).join(""))).join("");
  };
  return output.split("\n").map(settle).join("\n");
}
