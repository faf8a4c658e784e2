/**
 * Picks the keys and clicks that an animation may show. A recording can hold a password as plain input, and on a busy
 * screen a silent prompt looks like a program that obeys each key. So characters show only where they cannot have been
 * a secret: they are all navigation keys, and a full-screen program was left with no Enter to submit them.
 */

import type { Step } from "../input/steps.ts";
import type { Recording } from "../recording/events.ts";
import type { Retiming } from "../recording/retime.ts";
import type { Press } from "../render/animation/key-overlay.ts";
import { differingRows } from "../screen/compare.ts";
import type { Frame } from "../screen/frame.ts";
import { lineText } from "../screen/text.ts";
import { asksForSecret } from "../session/secrets/secret-prompt.ts";
import { type Action, type ActionOptions, readActions } from "./actions.ts";

const ARROWS: Record<string, string> = { up: "↑", down: "↓", left: "←", right: "→" };
const MASKS = "*•●";
/** More characters at once than this are text, whatever the program did with them. */
const MAX_COMMAND_LENGTH = 3;
/** A change to more rows than this is not the echo of a character. */
const MAX_ECHO_ROWS = 3;
/** The keys that pagers, editors and file managers share for moving and quitting. */
const MOVES = /^[hjklgGnNq ]+$/;
const SUBMITS = /(?:Enter|Ctrl\+[DJM])$/;

const capitalized = (name: string) => name.replace(/(?<=^|-)./g, (letter) => letter.toUpperCase()).replace("-", " ");

/** The characters that a step types, if it does. */
function typedText(step: Step): string | undefined {
  if (step.kind === "text") return step.text;
  if (step.kind !== "key" || step.ctrl || step.alt) return undefined;
  if (step.key === "space") return " ";
  return [...step.key].length === 1 ? (step.shift ? step.key.toUpperCase() : step.key) : undefined;
}

/** Whether the screen changed after `text` in some way other than echoing it, plainly or as mask characters. */
function isCommand(text: string, before: Frame, after: Frame): boolean {
  if (!MOVES.test(text) || text.length > MAX_COMMAND_LENGTH || asksForSecret(before)) return false;
  const changed = differingRows(before, after);
  const [dx, dy] = (["x", "y"] as const).map((axis) => (after.cursor?.[axis] ?? 0) - (before.cursor?.[axis] ?? 0));
  const hasAdvanced = dy === 0 && dx === text.length;
  // If the cursor advanced as it does for typing, only the cursor's row is searched for an echo.
  const rows = hasAdvanced ? [after.cursor?.y ?? 0] : changed.length > MAX_ECHO_ROWS ? [] : changed;
  const count = ({ lines }: Frame) =>
    rows.flatMap((y) => [...(lines[y] ? lineText(lines[y]) : "")].filter((c) => (text + MASKS).includes(c))).length;
  const isEcho = count(after) > count(before) || (text === " " && hasAdvanced);
  return !isEcho && (changed.length > 1 || dx !== 0 || dy !== 0);
}

function describe(step: Step): Omit<Press, "timeMs"> | undefined {
  const modifiers = "ctrl" in step ? (["ctrl", "alt", "shift"] as const).filter((name) => step[name]) : [];
  const named = (name: string) => [...modifiers, name].map(capitalized).join("+");
  switch (step.kind) {
    case "key":
      return { label: named(ARROWS[step.key] ?? (step.key === "escape" ? "esc" : step.key)) };
    case "paste":
      return { label: "Paste" };
    case "click":
    case "mouse-down":
      return { label: named(step.button === "left" ? "click" : `${step.button} click`), pointer: step };
    case "scroll":
      return { label: named(`scroll ${ARROWS[step.direction]}`), pointer: step };
    default:
      return undefined;
  }
}

/** The times of the presses are those after `retiming`. */
export function* shownKeys(recording: Recording, retiming: Retiming): Generator<Press> {
  /** For each switch to or from the alternate screen that is yet to be handled, the index of the event after it. */
  const switches: number[] = [];
  let wasAlternate = false;
  const observe: ActionOptions["observe"] = ({ terminal }, eventIndex) => {
    if (terminal.onAlternateScreen !== wasAlternate) switches.push(eventIndex);
    wasAlternate = terminal.onAlternateScreen;
  };
  let isFullScreen = false;
  /** The presses since the last Enter, or since a full-screen program was last left. */
  let held: { press: Press; isCharacter: boolean }[] = [];
  let hasText = false;
  function* release(mayShowCharacters: boolean) {
    for (const { press, isCharacter } of held) if (!isCharacter || (mayShowCharacters && !hasText)) yield press;
    [held, hasText] = [[], false];
  }
  function* followSwitches(eventIndex: number) {
    for (; switches[0] !== undefined && switches[0] <= eventIndex; switches.shift()) {
      isFullScreen = !isFullScreen;
      if (!isFullScreen) yield* release(true);
    }
  }

  const actions = readActions(recording, { retiming, observe });
  for (let current = actions.next(); !current.done; ) {
    const { step, timeMs, frame, eventIndex }: Action = current.value;
    current = actions.next();
    yield* followSwitches(eventIndex);
    const text = typedText(step);
    const press = text === undefined ? describe(step) : { label: text === " " ? "Space" : text };
    if (text !== undefined && !(isFullScreen && isCommand(text, frame, current.value.frame))) hasText ||= isFullScreen;
    else if (press) held.push({ press: { timeMs, ...press }, isCharacter: text !== undefined });
    if (press && SUBMITS.test(press.label)) yield* release(false);
  }
  yield* followSwitches(Infinity);
  yield* release(false);
}
