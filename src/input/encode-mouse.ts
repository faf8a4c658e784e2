/** Turns mouse events into the reports that a program asked for. */

import { badInput } from "../base/errors.ts";
import type { Position } from "../screen/frame.ts";
import type { Modifiers } from "./keys.ts";
import { CELL_PIXELS, type InputModes } from "./modes.ts";

export const MOUSE_BUTTONS = ["left", "middle", "right"] as const;
export type MouseButton = (typeof MOUSE_BUTTONS)[number];

export const SCROLL_DIRECTIONS = ["up", "down", "left", "right"] as const;
export type ScrollDirection = (typeof SCROLL_DIRECTIONS)[number];

export type MouseEvent = Position &
  Partial<Modifiers> &
  (
    | { action: "press" | "release"; button: MouseButton }
    /** `button` is the one held down. */
    | { action: "move"; button?: MouseButton }
    | { action: "scroll"; direction: ScrollDirection }
  );

/** The bits of a report's first number, beside the button's index. */
export const MouseBits = { noButton: 3, shift: 4, alt: 8, ctrl: 16, motion: 32, wheel: 64 } as const;

/** The older encodings add this to a number, to make it a printable character. */
export const MOUSE_OFFSET = 32;

function isWanted(event: MouseEvent, tracking: InputModes["mouseTracking"]): boolean {
  if (event.action === "move") return tracking === "any" || (tracking === "drag" && event.button !== undefined);
  return tracking === "press" ? event.action === "press" : tracking !== "none";
}

function eventCode(event: MouseEvent, { mouseTracking, mouseEncoding }: InputModes): number {
  const held =
    (event.shift ? MouseBits.shift : 0) | (event.alt ? MouseBits.alt : 0) | (event.ctrl ? MouseBits.ctrl : 0);
  const modifiers = mouseTracking === "press" ? 0 : held;
  if (event.action === "scroll") return modifiers | MouseBits.wheel | SCROLL_DIRECTIONS.indexOf(event.direction);
  // Only the SGR forms say which button was let go.
  const isNamed = event.action !== "release" || mouseEncoding.startsWith("sgr");
  const button = event.button && isNamed ? MOUSE_BUTTONS.indexOf(event.button) : MouseBits.noButton;
  return modifiers | button | (event.action === "move" ? MouseBits.motion : 0);
}

/** Empty when the program did not ask for this kind of event. */
export function encodeMouse(event: MouseEvent, modes: InputModes): Buffer {
  if (!isWanted(event, modes.mouseTracking)) return Buffer.alloc(0);
  const code = eventCode(event, modes);
  const [column, row] = [event.x + 1, event.y + 1];
  const sgr = (x: number, y: number) => Buffer.from(`\x1b[<${code};${x};${y}${event.action === "release" ? "m" : "M"}`);
  const middle = (cell: number, pixels: number) => Math.floor((cell + 0.5) * pixels) + 1;
  const characters = `\x1b[M${String.fromCharCode(code + MOUSE_OFFSET, column + MOUSE_OFFSET, row + MOUSE_OFFSET)}`;
  switch (modes.mouseEncoding) {
    case "sgr":
      return sgr(column, row);
    case "sgr-pixels":
      return sgr(middle(event.x, CELL_PIXELS.width), middle(event.y, CELL_PIXELS.height));
    case "urxvt":
      return Buffer.from(`\x1b[${code + MOUSE_OFFSET};${column};${row}M`);
    case "utf8":
      return Buffer.from(characters);
    case "legacy":
      if (Math.max(column, row) + MOUSE_OFFSET <= 255) return Buffer.from(characters, "latin1");
      throw badInput(
        "mouse_out_of_range",
        `The program's mouse protocol cannot report ${event.x},${event.y}: it ends at 222.`,
        "Use a screen of at most 223 columns and rows.",
      );
  }
}
