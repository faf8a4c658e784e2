/** The inverse of encode-mouse.ts. */

import { MAX_SCREEN_SIDE } from "../screen/frame.ts";
import { MOUSE_BUTTONS, MouseBits, type MouseButton, SCROLL_DIRECTIONS } from "./encode-mouse.ts";
import { CELL_PIXELS, type InputModes } from "./modes.ts";
import type { MouseStep } from "./steps.ts";

export interface MouseContext {
  modes: InputModes;
  /** The last button pressed. Only the SGR forms say which one was let go. */
  lastButton?: MouseButton;
}

/** Takes a report's three numbers, whose column and row count from 1. Undefined if no step can express it. */
export function decodeMouse(
  [code = -1, column = 0, row = 0]: number[],
  isRelease: boolean,
  { modes, lastButton = "left" }: MouseContext,
): MouseStep | undefined {
  const cell = modes.mouseEncoding === "sgr-pixels" ? CELL_PIXELS : { width: 1, height: 1 };
  // A drag may leave the window.
  const x = Math.max(0, Math.floor((column - 1) / cell.width));
  const y = Math.max(0, Math.floor((row - 1) / cell.height));
  if (!(code >= 0 && code < 2 * MouseBits.wheel && Math.max(x, y) < MAX_SCREEN_SIDE)) return undefined;
  const place = {
    x,
    y,
    ...(code & MouseBits.ctrl && { ctrl: true }),
    ...(code & MouseBits.alt && { alt: true }),
    ...(code & MouseBits.shift && { shift: true }),
  };
  if (code & MouseBits.wheel)
    return { kind: "scroll", ...place, direction: SCROLL_DIRECTIONS[code & 3] ?? "up", count: 1 };
  if (code & MouseBits.motion) return { kind: "move", ...place };
  const button = MOUSE_BUTTONS[code & 3];
  if (isRelease || !button) return { kind: "mouse-up", ...place, button: button ?? lastButton };
  return { kind: modes.mouseTracking === "press" ? "click" : "mouse-down", ...place, button };
}
