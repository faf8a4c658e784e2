/** The inverse of encode-key.ts, and the other forms in which real terminals send the same keys. */

import { encodeKey } from "./encode-key.ts";
import { CHARACTER_KEYS, FUNCTION_KEYS, type Key, type Modifiers, parseKey } from "./keys.ts";
import { INITIAL_MODES } from "./modes.ts";

type KeyStep = { kind: "key" } & Key;

/** `release` is a key's release, or the press of a key that does nothing alone, such as Shift. */
export type DecodedKey = KeyStep | { kind: "text"; text: string } | { kind: "release" };

const NO_MODIFIERS: Modifiers = { ctrl: false, alt: false, shift: false };
const RELEASE = { kind: "release" } as const;

/** The `CSI number ~` forms that the VT220, rxvt and tmux send. */
const OTHER_NUMBERS = { 1: "home", 4: "end", 7: "home", 8: "end", 11: "f1", 12: "f2", 13: "f3", 14: "f4" };
/** Keyed by the final letter, or by the number before `~`. */
const FUNCTION_NAMES = new Map<string, string>([
  ...Object.entries(FUNCTION_KEYS).map(([name, code]) => [`${code}`, name] as const),
  ...Object.entries(OTHER_NUMBERS),
]);
const CHARACTER_NAMES = new Map<string, string>(Object.entries(CHARACTER_KEYS).map(([name, text]) => [text, name]));

const KITTY_KEYPAD_FIRST = 57399;
const KITTY_KEYPAD =
  "0 1 2 3 4 5 6 7 8 9 . / * - + enter = , left right up down page-up page-down home end insert delete".split(" ");
const CAPS_LOCK = 64;
/** Super, Hyper and Meta, which steps cannot name. */
const OTHER_MODIFIERS = 8 | 16 | 32;

const isKittyModifierKey = (code: number) => (code >= 57358 && code <= 57360) || (code >= 57441 && code <= 57454);

export function plainKey(name: string, modifiers: Partial<Modifiers> = {}): KeyStep {
  return { kind: "key", key: name, ...NO_MODIFIERS, ...modifiers };
}

/** The key that sends `character`, which may be a control character. `alt` says that an ESC came before it. */
export function characterKey(character: string, alt: boolean): KeyStep | undefined {
  const name = CHARACTER_NAMES.get(character);
  if (name) return plainKey(name, { alt });
  if (character < " ") {
    const letter = String.fromCharCode(character.charCodeAt(0) + 64).toLowerCase();
    return plainKey(letter === "@" ? "space" : letter, { ctrl: true, alt });
  }
  const key = parseKey(character);
  return key && { kind: "key", ...key, alt };
}

/** Empty for an invalid code point, and for the private-use ones that the kitty protocol gives to function keys. */
function characterOf(code: number | undefined): string {
  const character = code && code <= 0x10ffff ? String.fromCodePoint(code) : "";
  return /^[^\p{Cs}\p{Co}]$/u.test(character) ? character : "";
}

/** A key by its code point, in the kitty protocol or modifyOtherKeys. `typed` is the text that the terminal gave. */
function codeKey(code: number, modifiers: Modifiers, hasCapsLock: boolean, typed = ""): DecodedKey | undefined {
  if (isKittyModifierKey(code)) return RELEASE;
  const character = code === 8 ? "\x7f" : characterOf(code);
  const key = parseKey(KITTY_KEYPAD[code - KITTY_KEYPAD_FIRST] ?? CHARACTER_NAMES.get(character) ?? character);
  if (!key) return typed ? { kind: "text", text: typed } : undefined;
  const pressed = { key: key.key, ...modifiers, shift: modifiers.shift || key.shift };
  const isText = [...key.key].length === 1 || (key.key === "space" && !modifiers.shift);
  if (!isText || modifiers.ctrl || modifiers.alt) return { kind: "key", ...pressed };
  const shift = hasCapsLock && /\p{L}/u.test(key.key) ? !pressed.shift : pressed.shift;
  return { kind: "text", text: typed || encodeKey({ ...pressed, shift }, INITIAL_MODES) };
}

/** Reads `CSI parameters final`. Undefined when it is no key that a step can name. */
export function decodeCsiKey(parameters: string, final: string): DecodedKey | undefined {
  if (!/^[\d;:]*$/.test(parameters)) return undefined;
  const fields = parameters.split(";").map((field) => field.split(":").map(Number));
  const [[code = 0, shifted] = [], [state, action] = [], third = []] = fields;
  if (action === 3) return RELEASE;
  const bits = (state || 1) - 1;
  const modifiers = { ctrl: (bits & 4) > 0, alt: (bits & 2) > 0, shift: (bits & 1) > 0 };
  if (bits & OTHER_MODIFIERS && !isKittyModifierKey(code)) return undefined;
  if (final === "u") {
    const typed = third.map(characterOf).join("") || characterOf(shifted);
    return codeKey(code, modifiers, (bits & CAPS_LOCK) > 0, typed);
  }
  if (final === "~" && code === 27) return codeKey(third[0] ?? 0, modifiers, false);
  if (final !== "~" && code > 1) return undefined;
  if (final === "Z") return plainKey("tab", { ...modifiers, shift: true });
  const name = FUNCTION_NAMES.get(final === "~" ? `${code}` : final);
  return name ? plainKey(name, modifiers) : undefined;
}

/** Reads `ESC O modifier final`: cursor keys, F1 to F4, and the keypad in application mode. */
export function decodeSs3Key(modifier: string, final: string, hasApplicationKeypad: boolean): DecodedKey | undefined {
  if (FUNCTION_NAMES.has(final)) return decodeCsiKey(`1;${modifier}`, final);
  if (!hasApplicationKeypad || modifier !== "") return undefined;
  if (final === "M") return plainKey("enter");
  return /[j-y]/.test(final) ? { kind: "text", text: String.fromCharCode(final.charCodeAt(0) - 64) } : undefined;
}
