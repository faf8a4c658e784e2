/** Screen snapshots as text. A snapshot is a block, in which the caller's masks stand as `{{masked}}`. */

import { badInput } from "../../base/errors.ts";
import type { Block } from "../../block/block.ts";
import { formatBlock } from "../../block/format.ts";
import type { RunIdentity } from "../../block/identity.ts";
import { learnBlock } from "../../block/learn/block.ts";
import { withoutBlockStyles } from "../../block/match.ts";
import { parseBlock } from "../../block/parse.ts";
import { placeholder } from "../../block/placeholders.ts";
import { type ScreenLines, screenLines, withMasks } from "../../block/screen-lines.ts";
import type { Frame } from "../../screen/frame.ts";
import { withinTimeLimit } from "../waits/pattern.ts";

export interface SnapshotOptions {
  masks?: readonly RegExp[];
  ignoreStyle?: boolean;
  ignoreCursor?: boolean;
}

export function snapshotLines(frame: Frame, isAlternate: boolean, { masks = [] }: SnapshotOptions): ScreenLines {
  const screen = screenLines(frame, isAlternate);
  if (masks.length === 0) return screen;
  return withinTimeLimit(masks.map(({ source }) => source).join("|"), () => withMasks(screen, masks));
}

/** The block of a stored snapshot, without what the options leave out. */
export function readSnapshot(text: string, name: string, { ignoreStyle, ignoreCursor }: SnapshotOptions): Block {
  const lines = text.replace(/^\ufeff/, "").split(/\r?\n/);
  const { block, end, mistakes } = parseBlock(lines);
  const stray = lines.findIndex((line, at) => at >= end && line.trim() !== "");
  const [mistake] = mistakes;
  if (mistake) throw badInput("bad_snapshot", `${name}:${mistake.line + 1}: ${mistake.message}`, mistake.hint);
  if (!block || stray >= 0) {
    const message = stray < 0 ? `${name} is empty.` : `${name}:${stray + 1}: This line is no part of a screen.`;
    throw badInput("bad_snapshot", message, "Start each row with |, or delete the snapshot to take it again.");
  }
  return { ...(ignoreStyle ? withoutBlockStyles(block) : block), ...(ignoreCursor && { cursor: undefined }) };
}

/** The placeholders of `old` stay where they still fit. */
export function snapshotText(
  screen: ScreenLines,
  identity: RunIdentity,
  options: SnapshotOptions,
  old?: Block,
): string {
  const switches: Block = {
    size: screen,
    cursor: options.ignoreCursor ? undefined : "hidden",
    hasStyles: !options.ignoreStyle,
    lines: [],
    regions: [],
    extras: [],
  };
  const run = { ...identity, startMs: Date.now(), elapsedMs: () => 0, zone: "local" } as const;
  const slotsAt = (index: number) =>
    (screen.lines[index]?.masked ?? []).map((range) => ({ ...range, placeholder: placeholder("masked") }));
  const block = learnBlock([{ screen, run }], { old: old ?? switches, isExact: true, slotsAt });
  return `${formatBlock(block).join("\n")}\n`;
}
