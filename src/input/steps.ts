/** The steps that drive a program, and their written form. `parseStep` and `formatStep` are inverses. */

import { badInput } from "../base/errors.ts";
import { MAX_DELAY_MS } from "../base/ranges.ts";
import { didYouMean } from "../base/suggest.ts";
import { MAX_SCREEN_SIDE, type Position, type Size } from "../screen/frame.ts";
import { MOUSE_BUTTONS, type MouseButton, SCROLL_DIRECTIONS, type ScrollDirection } from "./encode-mouse.ts";
import { formatKey, KEY_NAMES, type Key, type Modifiers, modifierPrefix, parseKey, splitModifiers } from "./keys.ts";

export type MouseStep = Partial<Modifiers> &
  (
    | ({ kind: "click" | "mouse-down" | "mouse-up"; button: MouseButton } & Position)
    | ({ kind: "move" } & Position)
    | { kind: "drag"; from: Position; to: Position; button: MouseButton }
    | ({ kind: "scroll"; direction: ScrollDirection; count: number } & Position)
  );

export type Step =
  | { kind: "text" | "paste" | "click-text" | "wait" | "see"; text: string }
  | { kind: "bytes"; bytes: Uint8Array }
  | ({ kind: "key" } & Key)
  | MouseStep
  | { kind: "sleep"; ms: number }
  | ({ kind: "resize" } & Size)
  /** The name of a marker, or of the environment variable that holds a secret. */
  | { kind: "mark" | "secret"; name: string };

export const STEPS_HELP = `Steps (positions are column,row from 0):
  text:VALUE  paste:VALUE  bytes:HEX  secret:ENV_NAME
  enter escape tab space backspace delete insert up down left right home end page-up page-down f1..f12,
    or one character; each may follow ctrl-, alt- and shift-
  click:X,Y[,BUTTON]  click-text:TEXT  mouse-down:X,Y  mouse-up:X,Y  move:X,Y
  drag:X1,Y1,X2,Y2  scroll:X,Y,up|down[,N]
  wait:TEXT (after Enter, text printed since)  see:TEXT (any text on the screen)
  sleep:MS  resize:COLSxROWS  mark:NAME`;

export const MAX_SCROLL_COUNT = 1000;

/** Reads the comma-separated values of a step. Each method clears `isValid` if the next value does not fit. */
class StepFields {
  readonly #values: string[];
  isValid = true;

  constructor(text: string, separator: RegExp) {
    this.#values = text.split(separator).map((value) => value.trim().toLowerCase());
  }

  integer(min: number, max: number, fallback?: number): number {
    const text = this.#values.shift() ?? String(fallback);
    this.isValid &&= /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max;
    return Number(text);
  }

  choice<T extends string>(choices: readonly T[], fallback?: T): T {
    const text = (this.#values.shift() ?? fallback) as T;
    this.isValid &&= choices.includes(text);
    return text;
  }

  position(): Position {
    return { x: this.integer(0, MAX_SCREEN_SIDE - 1), y: this.integer(0, MAX_SCREEN_SIDE - 1) };
  }

  button(): MouseButton {
    return this.choice(MOUSE_BUTTONS, "left");
  }

  static read(text: string, build: (fields: StepFields) => Step, separator = /,/): Step | false {
    const fields = new StepFields(text, separator);
    const step = build(fields);
    return fields.isValid && fields.#values.length === 0 && step;
  }
}

interface StepSyntax {
  /** What follows the colon. */
  usage: string;
  isMouse?: true;
  parse(value: string): Step | false;
}

const mouse = (usage: string, build: (fields: StepFields) => Step): StepSyntax => ({
  usage,
  isMouse: true,
  parse: (value) => StepFields.read(value, build),
});

const buttonForm = (kind: "click" | "mouse-down" | "mouse-up") =>
  mouse("X,Y[,left|middle|right]", (f) => ({ kind, ...f.position(), button: f.button() }));

const FORMS: Record<Exclude<Step["kind"], "key">, StepSyntax> = {
  text: { usage: "VALUE", parse: (text) => ({ kind: "text", text }) },
  paste: { usage: "VALUE", parse: (text) => ({ kind: "paste", text }) },
  bytes: {
    usage: "HEX, two digits a byte",
    parse(value) {
      const hex = value.replaceAll(" ", "");
      const bytes = Buffer.from(hex, "hex");
      return /^[\da-f]+$/i.test(hex) && hex.length % 2 === 0 && { kind: "bytes", bytes };
    },
  },
  click: buttonForm("click"),
  "mouse-down": buttonForm("mouse-down"),
  "mouse-up": buttonForm("mouse-up"),
  move: mouse("X,Y", (f) => ({ kind: "move", ...f.position() })),
  drag: mouse("X1,Y1,X2,Y2[,left|middle|right]", (f) => ({
    kind: "drag",
    from: f.position(),
    to: f.position(),
    button: f.button(),
  })),
  scroll: mouse(`X,Y,up|down|left|right[,N], with N up to ${MAX_SCROLL_COUNT}`, (f) => ({
    kind: "scroll",
    ...f.position(),
    direction: f.choice(SCROLL_DIRECTIONS),
    count: f.integer(1, MAX_SCROLL_COUNT, 1),
  })),
  "click-text": { usage: "TEXT", parse: (text) => text !== "" && { kind: "click-text", text } },
  wait: { usage: "TEXT", parse: (text) => text !== "" && { kind: "wait", text } },
  see: { usage: "TEXT", parse: (text) => text !== "" && { kind: "see", text } },
  sleep: {
    usage: "MS, in whole milliseconds",
    parse: (value) => StepFields.read(value, (f) => ({ kind: "sleep", ms: f.integer(0, MAX_DELAY_MS) })),
  },
  resize: {
    usage: `COLSxROWS, from 2x1 to ${MAX_SCREEN_SIDE}x${MAX_SCREEN_SIDE}`,
    parse(value) {
      const size = (f: StepFields) => ({ cols: f.integer(2, MAX_SCREEN_SIDE), rows: f.integer(1, MAX_SCREEN_SIDE) });
      return StepFields.read(value, (f) => ({ kind: "resize", ...size(f) }), /x/i);
    },
  },
  mark: { usage: "NAME", parse: (name) => name !== "" && { kind: "mark", name } },
  secret: {
    usage: "ENV_NAME, the name of an environment variable",
    parse: (name) => /^[a-z_]\w*$/i.test(name) && { kind: "secret", name },
  },
};

/** Reads a key as Emacs, tmux, Vim or stty writes it: `C-w`, `M-x`, `<S-Tab>`, `^W`. */
function parseEditorKey(text: string) {
  const spelledOut = text
    .replace(/^<(.+)>$/, "$1")
    .replace(/^\^|\b(c|control)[-+]/gi, "ctrl-")
    .replace(/\b(m|a|meta)[-+]/gi, "alt-")
    .replace(/\bs[-+]/gi, "shift-");
  return parseKey(spelledOut);
}

export function parseStep(text: string): Step {
  const key = !/:./s.test(text) && text.length < 64 && parseKey(text);
  if (key) return { kind: "key", ...key };

  const [modifiers, rest] = splitModifiers(text);
  const colon = rest.indexOf(":");
  const name = (colon < 0 ? rest : rest.slice(0, colon)).toLowerCase();
  const form = Object.hasOwn(FORMS, name) ? FORMS[name as keyof typeof FORMS] : undefined;
  // What follows `secret:` may be the secret itself, given by mistake.
  const shown = JSON.stringify(name === "secret" ? "secret:…" : text.length > 60 ? `${text.slice(0, 60)}…` : text);
  if (!form) {
    const known = colon < 0 ? KEY_NAMES : Object.keys(FORMS);
    const meant = colon < 0 && text.length < 64 && parseEditorKey(text);
    const guess = meant ? `Did you mean "${formatKey(meant)}"? ` : didYouMean(name, known, modifierPrefix(modifiers));
    throw badInput("bad_step", `Unknown step ${shown}.`, `${guess}To type text, write text:VALUE.`);
  }
  const step = colon >= 0 && (form.isMouse || rest === text) && form.parse(rest.slice(colon + 1));
  if (!step) throw badInput("bad_step", `The step ${shown} is not well formed.`, `Write ${name}:${form.usage}.`);
  return rest === text ? step : { ...step, ...modifiers };
}

function stepValue(step: Exclude<Step, { kind: "key" }>): (string | number)[] {
  const button = "button" in step && step.button !== "left" ? [step.button] : [];
  if ("text" in step) return [step.text];
  if ("name" in step) return [step.name];
  switch (step.kind) {
    case "bytes":
      return [Buffer.from(step.bytes).toString("hex")];
    case "sleep":
      return [step.ms];
    case "resize":
      return [`${step.cols}x${step.rows}`];
    case "drag":
      return [step.from.x, step.from.y, step.to.x, step.to.y, ...button];
    case "scroll":
      return [step.x, step.y, step.direction, ...(step.count > 1 ? [step.count] : [])];
    default:
      return [step.x, step.y, ...button];
  }
}

export function formatStep(step: Step): string {
  if (step.kind === "key") return formatKey(step);
  return `${modifierPrefix(step as Partial<Modifiers>)}${step.kind}:${stepValue(step).join(",")}`;
}
