/** Removes what a person cannot see on a row, and so would not know that they were sharing. */

import { BLANK_CELL, type Cell, type Line, type Style } from "./frame.ts";
import { styleColors, type Theme } from "./theme.ts";

/** Drops link targets and concealed text. Text in the colour of its background is as hidden as concealed text is. */
export function publicLine(line: Line, theme: Theme): Line {
  let last: { style: Style; shown: Style; isHidden: boolean } | undefined;
  const cells = line.cells.map((cell): Cell => {
    const { style } = cell;
    if (cell === BLANK_CELL) return cell;
    if (last?.style !== style) {
      const { foreground, background } = styleColors(theme, style);
      const shown = style.link === null ? style : { ...style, link: null };
      last = { style, shown, isHidden: style.invisible || foreground === background };
    }
    if (last.isHidden) return { text: " ", width: 1, style: last.shown };
    return last.shown === style ? cell : { ...cell, style: last.shown };
  });
  return cells.every((cell, x) => cell === line.cells[x]) ? line : { ...line, cells };
}
