/** Cues for a prompt that comes back. The same prompt is usually on the screen already, so it needs its context. */

import { escapeRegex } from "../../base/regex.ts";
import type { Frame } from "../../screen/frame.ts";
import { lineText } from "../../screen/text.ts";
import type { Checkpoint } from "./checkpoints.ts";
import type { Cue, CueContext } from "./cues.ts";
import { lastUsedRow, textBeforeCursor } from "./cursor-line.ts";
import { GAP, joinWrapped, tailOf } from "./phrases.ts";

/** The most lines above a prompt that a cue takes in. */
const MAX_CONTEXT_LINES = 3;
export const NOTHING_FOLLOWS = String.raw`(?!\s*\S)`;

/** Whether the cursor stands after the last text of a scrolling screen. */
export function endsInPrompt({ frame, isAlternate }: Checkpoint): boolean {
  const { cursor } = frame;
  if (isAlternate || !cursor || cursor.y !== lastUsedRow(frame)) return false;
  const prompt = textBeforeCursor(frame).trim();
  return prompt !== "" && prompt.endsWith(lineText(frame.lines[cursor.y] as Frame["lines"][number]).trim());
}

/** A regular expression for stable text. */
export const sourceOf = (stable: string) =>
  escapeRegex(stable)
    .replace(/ *\0[\0 ]*/g, ".*")
    .replace(/(?<=\.\*)(?:\\\$|[#%])(?= )/g, () => "[#$%]")
    .replaceAll("\n", String.raw`\n`);

/** For text that is the last on the screen. */
export const atEnd = (text: string): Cue => ({ text: sourceOf(text) + NOTHING_FOLLOWS, regex: true });

/** The stable lines down to the prompt. `sign` is the expression for its last character, if that may be another. */
export function promptOf({ header, checkpoint: { frame }, rows }: CueContext) {
  const lines = joinWrapped(rows.slice(0, lastUsedRow(frame) + 1), frame.lines);
  const shown = lines.pop() ?? "";
  // Root's prompt ends in `#`, unless it is a fixed one.
  const hasSign = /[#$%]$/.test(shown) && (shown.length > 1 || (header.shell && !header.clean));
  return { lines, prompt: hasSign ? shown.slice(0, -1) : shown, sign: hasSign ? "[#$%]" : "" };
}

/** The best first. `bare` is for the prompt with nothing after it, whatever is above. */
export function promptCues(context: CueContext): { inContext: Cue[]; bare: Cue } {
  const typed = context.typed.trim();
  const { lines, prompt, sign } = promptOf(context);
  const cueFor = (text: string): Cue => {
    if (!sign && !text.includes(GAP)) return { text };
    return { text: `${sourceOf(text).replace(/^\.\*/, "")}${sign}$`, regex: true };
  };
  // A number that was not typed may be a hash or a random one, which no rule knows to be volatile.
  const withoutNumbers = (line: string) =>
    typed !== "" && line.endsWith(typed) ? line : line.replace(/\S+/g, (word) => (/\d/.test(word) ? GAP : word));
  const inContext = sign || prompt.includes(GAP) ? [] : [cueFor(tailOf(prompt.trim()))];
  for (let count = 1; count <= Math.min(MAX_CONTEXT_LINES, lines.length); count++) {
    const [first = "", ...rest] = lines.slice(-count).map(withoutNumbers);
    const [, words = "", gap = ""] =
      /([^\0]*?)(\0[^\p{L}]*)?$/u.exec(first.split(/\s\s+(?=\p{L})/u).at(-1) ?? "") ?? [];
    const lead =
      typed !== "" && first.endsWith(typed) ? tailOf(typed) : /\p{L}/u.test(words) && tailOf(words.trim()) + gap;
    if (lead) inContext.push(cueFor([lead, ...rest, prompt].join("\n")));
  }
  return { inContext, bare: { text: `^${sourceOf(prompt)}${sign}${NOTHING_FOLLOWS}`, regex: true } };
}
