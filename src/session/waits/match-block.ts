/** Compares a block with a screen, with a time limit if a person's regular expression is part of it. */

import type { Block } from "../../block/block.ts";
import type { RunIdentity } from "../../block/identity.ts";
import { type BlockMatch, matchBlock } from "../../block/match.ts";
import { isPattern } from "../../block/placeholders.ts";
import type { ScreenLines } from "../../block/screen-lines.ts";
import { withinTimeLimit } from "./pattern.ts";

export function blockMatcher(block: Block, identity: RunIdentity): (screen: ScreenLines) => BlockMatch | undefined {
  const patterns = block.lines.flatMap((line) =>
    line.kind === "line" ? line.slots.filter((slot) => isPattern(slot.placeholder)) : [],
  );
  const match = (screen: ScreenLines) => matchBlock(block, screen, identity);
  if (patterns.length === 0) return match;
  const source = patterns
    .map(({ placeholder }) => placeholder.name.slice(1, placeholder.name.lastIndexOf("/")))
    .join("|");
  return (screen) => withinTimeLimit(source, () => match(screen));
}
