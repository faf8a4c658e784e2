import type { MouseButton, MouseEvent } from "./encode-mouse.ts";
import type { MouseStep } from "./steps.ts";

/** The mouse events that make up a step. `held` is the button that an earlier step left down. */
export function mouseEvents(step: MouseStep, held: MouseButton | undefined): MouseEvent[] {
  const keys = { ctrl: step.ctrl, alt: step.alt, shift: step.shift };
  if (step.kind === "drag") {
    const { from, to, button } = step;
    const length = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
    const along = (a: number, b: number, i: number) => Math.round(a + ((b - a) * (i + 1)) / length);
    const path = Array.from({ length }, (_, i) => ({ x: along(from.x, to.x, i), y: along(from.y, to.y, i) }));
    return [
      { action: "press", ...from, button, ...keys },
      ...path.map((cell): MouseEvent => ({ action: "move", ...cell, button, ...keys })),
      { action: "release", ...to, button, ...keys },
    ];
  }
  const at = { x: step.x, y: step.y, ...keys };
  if (step.kind === "move") return [{ action: "move", ...at, button: held }];
  if (step.kind === "scroll") return Array(step.count).fill({ action: "scroll", ...at, direction: step.direction });
  const press: MouseEvent = { action: "press", ...at, button: step.button };
  const release: MouseEvent = { ...press, action: "release" };
  return { click: [press, release], "mouse-down": [press], "mouse-up": [release] }[step.kind];
}
