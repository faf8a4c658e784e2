/** The keys that steps can name, and the codes that terminals send for them. */

/** A letter is the final byte of `CSI letter`. A number is the parameter of `CSI number ~`. */
export const FUNCTION_KEYS = {
  up: "A",
  down: "B",
  right: "C",
  left: "D",
  home: "H",
  end: "F",
  insert: 2,
  delete: 3,
  "page-up": 5,
  "page-down": 6,
  f1: "P",
  f2: "Q",
  f3: "R",
  f4: "S",
  f5: 15,
  f6: 17,
  f7: 18,
  f8: 19,
  f9: 20,
  f10: 21,
  f11: 23,
  f12: 24,
} as const;

/** Keys that send one character. */
export const CHARACTER_KEYS = { enter: "\r", escape: "\x1b", tab: "\t", space: " ", backspace: "\x7f" } as const;

type KeyName = keyof typeof FUNCTION_KEYS | keyof typeof CHARACTER_KEYS;

export const KEY_NAMES = [...Object.keys(CHARACTER_KEYS), ...Object.keys(FUNCTION_KEYS)] as KeyName[];

export interface Modifiers {
  ctrl: boolean;
  alt: boolean;
  shift: boolean;
}

export interface Key extends Modifiers {
  /** A KeyName, or one character. A capital letter is its small letter with `shift`. */
  key: string;
}

/** The characters on each key of a US keyboard, without and with Shift. */
export const UNSHIFTED = "`1234567890-=[]\\;',./";
export const SHIFTED = '~!@#$%^&*()_+{}|:"<>?';

const KEY_ALIASES: Record<string, KeyName> = {
  esc: "escape",
  return: "enter",
  del: "delete",
  pageup: "page-up",
  pagedown: "page-down",
  pgup: "page-up",
  pgdn: "page-down",
  " ": "space",
};

/** Splits `ctrl-alt-x` into its modifiers and `x`. */
export function splitModifiers(text: string): [Modifiers, rest: string] {
  const prefix = /^(?:(?:ctrl|alt|shift)[-+](?=.))*/is.exec(text)?.[0] ?? "";
  const has = (name: string) => prefix.toLowerCase().includes(name);
  return [{ ctrl: has("ctrl"), alt: has("alt"), shift: has("shift") }, text.slice(prefix.length)];
}

export function modifierPrefix({ ctrl, alt, shift }: Partial<Modifiers>): string {
  return `${ctrl ? "ctrl-" : ""}${alt ? "alt-" : ""}${shift ? "shift-" : ""}`;
}

/** Reads a key such as `Ctrl+C`, `shift-tab` or `G`. With Ctrl, a letter's case is ignored. */
export function parseKey(text: string): Key | undefined {
  const [modifiers, rest] = splitModifiers(text);
  const word = rest.toLowerCase().replace(/(?<=.)[+_]/g, "-");
  const name = Object.hasOwn(KEY_ALIASES, word) ? KEY_ALIASES[word] : KEY_NAMES.find((known) => known === word);
  if (name) return { key: name, ...modifiers };
  if (!/^\P{Cc}$/u.test(rest)) return undefined;
  const isCapital = word !== rest && word.toUpperCase() === rest && word.length === rest.length;
  return { key: isCapital ? word : rest, ...modifiers, shift: modifiers.shift || (isCapital && !modifiers.ctrl) };
}

export function formatKey(key: Key): string {
  return modifierPrefix(key) + key.key;
}
