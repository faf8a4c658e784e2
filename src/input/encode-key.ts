/**
 * Turns keys and text into what a program reads from its terminal.
 * Pass the modes in force when the input is sent: programs flip them while running, and some ignore the other forms.
 */

import { CHARACTER_KEYS, FUNCTION_KEYS, type Key, parseKey, SHIFTED, UNSHIFTED } from "./keys.ts";
import type { InputModes } from "./modes.ts";

/** The flags of the kitty keyboard protocol. */
const Kitty = { disambiguate: 1, eventTypes: 2, alternateKeys: 4, allKeys: 8, associatedText: 16 } as const;

/** Each control code, and the keys other than letters and `@[\]^_` that send it with Ctrl, as on a VT220. */
const CONTROL_KEYS = Object.entries({ 0: " 2`", 27: "3", 28: "4", 29: "5", 30: "6~", 31: "7/-", 127: "8?" });
const CONTROL_CODES = new Map(CONTROL_KEYS.flatMap(([code, keys]) => [...keys].map((key) => [key, Number(code)])));

const functionKeys = new Map(Object.entries(FUNCTION_KEYS));
const characterKeys = new Map(Object.entries(CHARACTER_KEYS));

const codeOf = (character: string) => character.codePointAt(0) ?? 0;

/** 1, plus 1 for Shift, 2 for Alt and 4 for Ctrl. */
function modifierParameter({ shift, alt, ctrl }: Key): number {
  return 1 + (shift ? 1 : 0) + (alt ? 2 : 0) + (ctrl ? 4 : 0);
}

/** The character that the key types, Shift included. */
function typedCharacter({ key, shift }: Key): string {
  const character = characterKeys.get(key) ?? key;
  if (!shift) return character;
  const capital = character.toUpperCase();
  return SHIFTED[UNSHIFTED.indexOf(character)] ?? (capital.length === character.length ? capital : character);
}

function controlCharacter(character: string): string | undefined {
  if (character === "\x7f") return "\b";
  const code = /^[@-_a-z]$/.test(character) ? codeOf(character) & 31 : CONTROL_CODES.get(character);
  return code === undefined ? undefined : String.fromCharCode(code);
}

function functionSequence(code: string | number, parameter: string): string {
  if (typeof code === "number") return `\x1b[${code}${parameter && `;${parameter}`}~`;
  return `\x1b[${parameter && `1;${parameter}`}${code}`;
}

function encodeLegacy(key: Key, modes: InputModes): string {
  const modifiers = modifierParameter(key);
  const code = functionKeys.get(key.key);
  if (code) {
    const usesSs3 = modifiers === 1 && (modes.applicationCursorKeys || /^f\d/.test(key.key));
    if (usesSs3 && typeof code === "string") return `\x1bO${code}`;
    return functionSequence(code, modifiers === 1 ? "" : `${modifiers}`);
  }

  const character = typedCharacter(key);
  const control = controlCharacter(character);
  const isBackTab = key.key === "tab" && key.shift;
  const isControlKey = character < " " || character === "\x7f";
  const isModified = key.ctrl || key.alt || (key.shift && !isBackTab && (isControlKey || character === " "));
  // Level 1 covers only the combinations that have no bytes of their own.
  const isLost = (key.ctrl && control === undefined) || (key.shift && key.key === "enter");
  if (modes.modifyOtherKeys === 2 ? isModified : modes.modifyOtherKeys === 1 && isLost) {
    return `\x1b[27;${modifiers};${codeOf(character)}~`;
  }
  return (key.alt ? "\x1b" : "") + (isBackTab ? "\x1b[Z" : key.ctrl ? (control ?? character) : character);
}

function encodeKitty(given: Key, modes: InputModes): string {
  const flags = modes.kittyKeyboard;
  // The protocol reports the unshifted key, so `!` is sent as Shift and 1.
  const base = UNSHIFTED[SHIFTED.indexOf(given.key)];
  const key = base && given.key.length === 1 ? { ...given, key: base, shift: true } : given;
  const modifiers = modifierParameter(key);
  const parameter = modifiers === 1 ? "" : `${modifiers}`;
  const withRelease = (press: string, release: string) => (flags & Kitty.eventTypes ? press + release : press);

  // `CSI R` would read as a cursor report.
  const code = key.key === "f3" ? 13 : functionKeys.get(key.key);
  if (code) return withRelease(functionSequence(code, parameter), functionSequence(code, `${modifiers}:3`));

  const plain = characterKeys.get(key.key) ?? key.key;
  const typed = typedCharacter(key);
  const isText = !key.ctrl && !key.alt && typed >= " " && typed !== "\x7f";
  const name = `${codeOf(plain)}${flags & Kitty.alternateKeys && typed !== plain ? `:${codeOf(typed)}` : ""}`;
  const release = `\x1b[${name};${modifiers}:3u`;
  if (!(flags & Kitty.allKeys)) {
    if (isText) return withRelease(typed, release);
    // Enter, Tab and Backspace stay as they were, so that a shell left in this mode still works.
    if (modifiers === 1 && key.key !== "escape") return plain;
    const legacy = encodeLegacy(given, modes);
    // The release follows at once, so a press that is only the start of a sequence would be read as part of it.
    if (!(flags & Kitty.disambiguate) && !/\x1b[[\]OPX^_]?$/.test(legacy)) return legacy + release;
  }
  const fields =
    isText && flags & Kitty.associatedText ? `;${parameter};${codeOf(typed)}` : parameter && `;${parameter}`;
  return withRelease(`\x1b[${name}${fields}u`, release);
}

export function encodeKey(key: Key, modes: InputModes): string {
  const usesKitty = modes.kittyKeyboard & (Kitty.disambiguate | Kitty.eventTypes | Kitty.allKeys);
  return usesKitty ? encodeKitty(key, modes) : encodeLegacy(key, modes);
}

/** Text goes as it is, unless the program asked for every key as an escape code. */
export function encodeText(text: string, modes: InputModes): string {
  if (!(modes.kittyKeyboard & Kitty.allKeys)) return text;
  return text.replace(/[ -~]/g, (character) => {
    const key = parseKey(character);
    return key ? encodeKey(key, modes) : character;
  });
}

/** Line ends become carriage returns, as in terminals. A bracketed paste loses ESC and CSI, so it cannot end itself. */
export function encodePaste(text: string, modes: InputModes): string {
  const lines = text.replace(/\r?\n/g, "\r");
  return modes.bracketedPaste ? `\x1b[200~${lines.replace(/[\x1b\x9b]/g, "")}\x1b[201~` : lines;
}
