/** Joins small actions into those that a person would write: a word, a click, a drag, a scroll of several notches. */

import { modifierPrefix } from "../input/keys.ts";
import { MAX_SCROLL_COUNT, type MouseStep, type Step } from "../input/steps.ts";
import type { Position } from "../screen/frame.ts";
import type { Action } from "./actions.ts";

/** A longer press stays a separate press and release, since a program may repeat an action while it is held. */
const MAX_CLICK_MS = 500;
/** If the pointer strays more cells than this from a straight line, the moves are kept and not joined into a drag. */
const MAX_DRAG_WOBBLE = 1.5;

const isSameCell = (a: Position, b: Position) => a.x === b.x && a.y === b.y;

function distanceToSegment(point: Position, from: Position, to: Position): number {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(1, Math.max(0, along));
  return Math.hypot(from.x + share * dx - point.x, from.y + share * dy - point.y);
}

/** The one step for a press, the moves after it and a release, if there is one. */
function gesture(press: Action, moves: Action[], release: Action): MouseStep | undefined {
  const [down, up] = [press.step, release.step];
  if (down.kind !== "mouse-down" || up.kind !== "mouse-up" || down.button !== up.button) return undefined;
  const strays = ({ step }: Action) => step.kind === "move" && distanceToSegment(step, down, up) > MAX_DRAG_WOBBLE;
  if (moves.some(strays)) return undefined;
  if (isSameCell(down, up))
    return release.timeMs - press.timeMs > MAX_CLICK_MS ? undefined : { ...down, kind: "click" };
  const { x, y, ...held } = down;
  return { ...held, kind: "drag", from: { x, y }, to: { x: up.x, y: up.y } };
}

export function* joinGestures(actions: Iterable<Action>): Generator<Action> {
  let held: Action[] = [];
  for (const action of actions) {
    const press = held[0];
    if (press && action.step.kind === "move") {
      held.push(action);
      continue;
    }
    const step = press && gesture(press, held.slice(1), action);
    yield* step ? [{ ...press, step, endMs: action.endMs }] : held;
    held = action.step.kind === "mouse-down" ? [action] : [];
    if (!step && held.length === 0) yield action;
  }
  yield* held;
}

function joinSteps(first: Step, second: Step, isHovering: boolean): Step | undefined {
  if (first.kind === "text" && second.kind === "text") return { kind: "text", text: first.text + second.text };
  if (first.kind === "bytes" && second.kind === "bytes" && first.bytes.length < 4096) {
    return { kind: "bytes", bytes: Buffer.concat([first.bytes, second.bytes]) };
  }
  if (first.kind === "move" && second.kind === "move") return isHovering ? second : undefined;
  if (first.kind !== "scroll" || second.kind !== "scroll" || first.count >= MAX_SCROLL_COUNT) return undefined;
  const isSame = first.direction === second.direction && modifierPrefix(first) === modifierPrefix(second);
  return isSame && isSameCell(first, second) ? { ...first, count: first.count + 1 } : undefined;
}

/** Joins neighbours that are less than `gapMs` apart. Of the moves with no button held, only the last is kept. */
export function* joinRuns(actions: Iterable<Action>, gapMs: number): Generator<Action> {
  let held: Action | undefined;
  let isHovering = true;
  for (const action of actions) {
    const { kind } = action.step;
    if (kind === "mouse-down" || kind === "mouse-up") isHovering = kind === "mouse-up";
    const step = held && action.timeMs - held.endMs < gapMs && joinSteps(held.step, action.step, isHovering);
    if (held && !step) yield held;
    held = held && step ? { ...held, step, endMs: action.endMs } : action;
  }
  if (held) yield held;
}
