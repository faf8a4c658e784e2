/** Reads the windows of a split editor from their status lines, which Vim draws in reverse video. */

import type { Area } from "../../redact/screens/screen-redactor.ts";
import type { Cell, Line } from "../../screen/frame.ts";

export interface EditorWindow {
  /** The first word of the window's status line. */
  file: string;
  text: Area;
  /** The status line, and the border on its right. */
  frame: Area[];
}

const isBorder = ({ text, style }: Cell) => style.inverse && (text === "|" || text === "│");

export function editorWindows(lines: readonly Line[]): EditorWindow[] {
  const windows: EditorWindow[] = [];
  if (!lines.some(({ cells }) => cells[0]?.style.inverse)) return windows;
  /** By column, the row under the last status line. */
  const tops: number[] = lines[0]?.cells.map(() => 0) ?? [];
  lines.forEach(({ cells }, y) => {
    const above = lines[y - 1]?.cells;
    if (!above) return;
    for (let left = 0, right = 0; left < cells.length; left = ++right) {
      while (right < cells.length && !isBorder(above[right] as Cell)) right++;
      const status = cells.slice(left, right);
      if (status.length === 0 || !status.every(({ style }) => style.inverse)) continue;
      const from = tops[left] ?? 0;
      tops.fill(y + 1, left, right);
      windows.push({
        file: /^(\S+) /.exec(status.map(({ text }) => text).join(""))?.[1] ?? "",
        text: { from, to: y, left, right },
        frame: [
          { from: y, to: y + 1, left, right },
          { from, to: y + 1, left: right, right: right + 1 },
        ],
      });
    }
  });
  return windows;
}
