/** Writes commands as a tape has them. What it writes, read.ts reads back the same. */

import type { Block } from "../../block/block.ts";
import { formatBlock } from "../../block/format.ts";
import { isRow } from "../../block/parse.ts";
import { modifierPrefix } from "../../input/keys.ts";
import { formatStep, type Step } from "../../input/steps.ts";
import { keyCommandName } from "./commands.ts";

const BLOCK_INDENT = "  ";
/** Characters that do not show, or that an editor would take for the end of a line. */
const UNSEEN = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff]/u;

export function quoted(text: string): string {
  const quote = [..."\"'`"].find((mark) => !text.includes(mark));
  if (quote && !UNSEEN.test(text)) return quote + text + quote;
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `$${JSON.stringify(text).replace(new RegExp(UNSEEN, "gu"), escaped)}`;
}

/** The command for a step. `count` is for a key. */
export function stepCommand(step: Step, count = 1): string {
  const written = formatStep(step);
  const prefix = "ctrl" in step || "alt" in step || "shift" in step ? modifierPrefix(step) : "";
  switch (step.kind) {
    case "text":
      return `Type ${quoted(step.text)}`;
    case "paste":
      return `Paste ${quoted(step.text)}`;
    case "mark":
      return `Mark ${quoted(step.name)}`;
    case "secret":
      return `Secret ${step.name}`;
    case "key": {
      if (step.key.length === 1 && !prefix) return `Type ${quoted(step.key.repeat(count))}`;
      const isCapitalized = [...step.key].length > 1 || (step.ctrl && /[a-z]/.test(step.key));
      const modifiers = prefix.replace(/(\w+)-/g, (_, name) => `${keyCommandName(name)}+`);
      return `${modifiers}${isCapitalized ? keyCommandName(step.key) : step.key}${count > 1 ? ` ${count}` : ""}`;
    }
    case "click":
    case "drag":
    case "scroll":
    case "resize":
      if (!prefix) return `${keyCommandName(step.kind)} ${written.slice(step.kind.length + 1)}`;
  }
  return `Step ${quoted(written)}`;
}

/** What follows the name `Screen` on its line, and the lines under it. */
export function blockText(block: Block, indent = BLOCK_INDENT): { head: string; rows: string[] } {
  const lines = formatBlock(block);
  const head = isRow(lines[0] as string) ? "" : ` ${lines.shift()}`;
  return { head, rows: lines.map((line) => (line === "" ? "" : indent + line)) };
}
