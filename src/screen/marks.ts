/** The lines that `show --marks` adds under a screen's text. */

import type { Position } from "./frame.ts";
import type { Highlight } from "./highlights.ts";

/** For each style. With a limit on all of them, a screen full of one kind would crowd out the selected row. */
const MAX_LISTED = 12;
const MAX_STYLES = 8;

const place = ({ x, y }: Position) => `${x},${y}`;

/** Wide gaps are shortened. The quotes let redaction tell the screen's text from the words around it. */
function describeHighlight(highlight: Highlight): string {
  const { text, end } = highlight;
  return `${place(highlight)} "${text.replace(/ {3,}/g, "   ")}"${end ? ` to ${place(end)}` : ""}`;
}

/** A line for each style, such as `[on blue: 1,5 "a.txt"]`. */
export function describeHighlights(highlights: readonly Highlight[]): string[] {
  const styles = [...new Set(highlights.map(({ style }) => style))];
  const lines = styles.slice(0, MAX_STYLES).map((style) => {
    const own = highlights.filter((highlight) => highlight.style === style);
    const more = own.length > MAX_LISTED ? [`${own.length - MAX_LISTED} more`] : [];
    return `[${style}: ${[...own.slice(0, MAX_LISTED).map(describeHighlight), ...more].join("; ")}]`;
  });
  if (styles.length > MAX_STYLES) lines.push(`[${styles.length - MAX_STYLES} more colours]`);
  return lines.length > 0 ? lines : ["[nothing highlighted]"];
}

/** Ends with a line feed, as a screen's text does. */
export function marksText(cursor: Position | null, highlights: readonly Highlight[]): string {
  const lines = [cursor ? `[cursor at ${place(cursor)}]` : "[no cursor]", ...describeHighlights(highlights)];
  return `${lines.join("\n")}\n`;
}
