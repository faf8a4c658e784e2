import type { Frame, Line } from "../../screen/frame.ts";
import { lineText, visibleText } from "../../screen/text.ts";

/** From the start of the cursor's line, back over wrapped rows. Empty while the cursor is hidden. */
export function textBeforeCursor({ lines, cursor }: Frame): string {
  if (!cursor) return "";
  let text = (lines[cursor.y]?.cells.slice(0, cursor.x) ?? []).map(visibleText).join("");
  for (let y = cursor.y; y > 0 && lines[y]?.wrapped; y--) text = lineText(lines[y - 1] as Line) + text;
  return text;
}

/** The last row with text or the cursor. */
export function lastUsedRow({ lines, cursor }: Pick<Frame, "lines" | "cursor">): number {
  return Math.max(
    cursor?.y ?? 0,
    lines.findLastIndex((line) => lineText(line).trim() !== ""),
  );
}
