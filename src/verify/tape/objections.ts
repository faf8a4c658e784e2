/** Says when an update should not type on into a screen that differs, so that `rm *` does not follow a failed `cd`. */

import { type Block, type LinePattern, unchangedCount } from "../../block/block.ts";
import { writtenLine } from "../../block/format.ts";
import type { RunIdentity } from "../../block/identity.ts";
import { matchBlock, withoutBlockStyles } from "../../block/match.ts";
import { matchLine } from "../../block/match-line.ts";
import type { ScreenLines } from "../../block/screen-lines.ts";
import { quote } from "../guard/divergence.ts";
import { errorsIn } from "../guard/guard-screen.ts";

export interface ObjectionFacts {
  block: Block;
  screen: ScreenLines;
  identity: RunIdentity;
  /** The tape's other blocks. */
  others: readonly Block[];
  /** The run is in a fixture's copy, where a wrong key costs nothing. */
  isIsolated: boolean;
}

const patternsOf = (block: Block) => block.lines.filter((line) => line.kind === "line");

/** The line at which the block's program waits for input, as text. */
export function promptOf(block: Block): LinePattern | undefined {
  const { cursor, lines } = withoutBlockStyles(block);
  const line =
    typeof cursor === "object" && "y" in cursor ? lines[cursor.y] : cursor === "hidden" ? undefined : lines.at(-1);
  return line?.kind === "line" ? line : undefined;
}

/** The reason to stop, as a sentence. */
export function objectionTo({ block, screen, identity, others, isIsolated }: ObjectionFacts): string | undefined {
  if (matchBlock(withoutBlockStyles({ ...block, cursor: undefined }), screen, identity)) return undefined;
  const fresh = screen.lines.slice(block.lines[0]?.kind === "earlier" ? unchangedCount(screen) : 0);
  const known = errorsIn(patternsOf(block).map((line) => writtenLine(line).text));
  const errors = errorsIn(fresh.map(({ text }) => text));
  const added = errors.length > known.length && errors.find(({ key }) => !known.some((one) => one.key === key));
  if (added) return `This run shows the error ${quote(added.line)}, which the tape does not.`;

  const expected = promptOf(block);
  if (screen.isAlternate) {
    const rows = patternsOf(withoutBlockStyles(block)).filter(({ text }) => text !== "");
    const shown = screen.lines.map(({ text }) => ({ text: text.trimEnd() }));
    const kept = rows.filter((row) => shown.some((line) => matchLine(row, line, identity)));
    return isIsolated || 2 * kept.length >= rows.length ? undefined : "This run shows another screen than the tape.";
  }
  if (!expected || !screen.cursor) return undefined;
  const prompt = { text: screen.lines[screen.cursor.line]?.text.trimEnd() ?? "" };
  const isAsked = (line: LinePattern | undefined) =>
    line !== undefined && matchLine(line, prompt, identity) !== undefined;
  if (isAsked(expected) || (isIsolated && !others.map(promptOf).some(isAsked))) return undefined;
  return `The tape shows ${quote(writtenLine(expected).text)} where this run shows ${quote(prompt.text)}.`;
}
