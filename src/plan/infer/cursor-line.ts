import type { Frame, Line } from "../../screen/frame.ts";
import { lineText, textRows, visibleText } from "../../screen/text.ts";

/** The text from the start of the cursor's line, which may wrap. Empty while the cursor is hidden. */
export function textBeforeCursor({ lines, cursor }: Frame): string {
  if (!cursor) return "";
  let text = (lines[cursor.y]?.cells.slice(0, cursor.x) ?? []).map(visibleText).join("");
  for (let y = cursor.y; y > 0 && lines[y]?.wrapped; y--) text = lineText(lines[y - 1] as Line) + text;
  return text;
}

/** The last row with text or the cursor. */
export function lastUsedRow({ lines, cursor }: Frame): number {
  return Math.max(cursor?.y ?? 0, textRows(lines).length - 1);
}
