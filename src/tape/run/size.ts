/** The cell size and the grid that a tape's settings give. They are those that VHS gets in its browser. */

import { badInput } from "../../base/errors.ts";
import { MAX_SCREEN_SIDE, type Size } from "../../screen/frame.ts";
import type { TapeSettings } from "../language/settings.ts";

/** DejaVu Sans Mono in ems. VHS measures its cells in that font on a Linux machine that lacks JetBrains Mono. */
const METRICS = { advance: 0.602, ascent: 0.928, descent: 0.236 };
/** The pixels that VHS's page keeps for its own padding and a scroll bar. */
const PAGE_INSET = { width: 25, height: 10 };

export function cellSizeOf({ FontSize, LetterSpacing, LineHeight }: TapeSettings) {
  const fontHeight = Math.round(METRICS.ascent * FontSize) + Math.round(METRICS.descent * FontSize);
  return {
    cellWidth: Math.max(2, Math.floor(METRICS.advance * FontSize) + Math.round(LetterSpacing)),
    cellHeight: Math.max(4, Math.floor(fontHeight * LineHeight)),
  };
}

/** A side that is given only in cells is undefined: the picture then fits the cells. */
export const pixelSizeOf = ({ Width, Height, Columns, Rows }: TapeSettings) => ({
  width: Width ?? (Columns === undefined ? 1200 : undefined),
  height: Height ?? (Rows === undefined ? 600 : undefined),
});

export function gridOf(settings: TapeSettings): Size {
  const { Padding, Margin, WindowBar, WindowBarSize } = settings;
  const { width = 0, height = 0 } = pixelSizeOf(settings);
  const { cellWidth, cellHeight } = cellSizeOf(settings);
  const count = (pixels: number, inset: number, cell: number, least: number) => {
    const room = pixels - 2 * (Padding + Margin);
    if (room >= least * cell) return Math.min(MAX_SCREEN_SIDE, Math.max(least, Math.floor((room - inset) / cell)));
    const hint = "Raise Width and Height, or lower Padding, Margin or FontSize.";
    throw badInput("bad_tape", "The tape's picture has no room for any text.", hint);
  };
  return {
    cols: settings.Columns ?? count(width, PAGE_INSET.width, cellWidth, 2),
    rows: settings.Rows ?? count(height - (WindowBar ? WindowBarSize : 0), PAGE_INSET.height, cellHeight, 1),
  };
}
