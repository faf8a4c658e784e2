/** The settings of `Set`: how each is read, and its default. Those that VHS has, have its defaults. */

import { didYouMean, looseName } from "../../base/suggest.ts";
import { MAX_SCREEN_SIDE } from "../../screen/frame.ts";
import { PROFILE_NAMES } from "../../terminal/profiles.ts";
import { compileGoRegex } from "./go-regex.ts";
import type { Scanner } from "./scanner.ts";

type SettingReader<T> = (scanner: Scanner, name: string) => T;

const text: SettingReader<string> = (scanner, name) => scanner.value(`The value of ${name}`);
const time: SettingReader<number> = (scanner) => scanner.timeMs();

function number(least: number, most: number, isWhole = false): SettingReader<number> {
  return (scanner, name) => {
    const value = scanner.number(`The value of ${name}`, least, most, isWhole);
    scanner.take(/ ?%|px\b/y);
    return value;
  };
}

function choice<T extends string>(choices: readonly T[]): SettingReader<T> {
  return (scanner, name) => {
    scanner.hasMore();
    const { column } = scanner;
    const written = text(scanner, name);
    const known = choices.find((one) => looseName(one) === looseName(written));
    const hint = `${didYouMean(written, choices)}Choose from ${choices.filter(Boolean).join(", ")}.`;
    return known ?? scanner.fail(`${name} cannot be ${JSON.stringify(written)}.`, hint, column);
  };
}

const boolean: SettingReader<boolean> = (scanner, name) => choice(["true", "false"])(scanner, name) === "true";

function regex(scanner: Scanner, name: string): RegExp {
  const written = scanner.regex() ?? text(scanner, name);
  try {
    return typeof written === "string" ? compileGoRegex(written) : written;
  } catch (error) {
    return scanner.fail(`${(error as Error).message}.`, "Correct the regular expression.");
  }
}

export const SETTING_READERS = {
  Shell: text,
  Prompt: text,
  Folder: text,
  CleanHome: boolean,
  Profile: choice(PROFILE_NAMES),
  Columns: number(2, MAX_SCREEN_SIDE, true),
  Rows: number(1, MAX_SCREEN_SIDE, true),
  TypingSpeed: time,
  WaitTimeout: time,
  WaitPattern: regex,
  Width: number(16, 32_000, true),
  Height: number(16, 32_000, true),
  FontFamily: text,
  FontSize: number(3, 160),
  LetterSpacing: number(-20, 100),
  LineHeight: number(0.5, 10),
  Theme: (scanner: Scanner, name: string) => scanner.json() ?? text(scanner, name),
  Padding: number(0, 1000),
  Margin: number(0, 1000),
  MarginFill: text,
  WindowBar: choice(["", "Colorful", "ColorfulRight", "Rings", "RingsRight"]),
  WindowBarSize: number(0, 400),
  BorderRadius: number(0, 1000),
  Title: text,
  PixelRatio: number(0.5, 8),
  CursorBlink: boolean,
  Framerate: number(1, 240),
  PlaybackSpeed: number(0.01, 1000),
  LoopOffset: number(0, 100),
} satisfies Record<string, SettingReader<unknown>>;

export type SettingName = keyof typeof SETTING_READERS;
export const SETTING_NAMES = Object.keys(SETTING_READERS) as SettingName[];

type SettingValues = { [Name in SettingName]: ReturnType<(typeof SETTING_READERS)[Name]> };

export const DEFAULT_SETTINGS = {
  Shell: "bash",
  TypingSpeed: 50,
  WaitTimeout: 15_000,
  WaitPattern: />$/,
  Theme: "vhs",
  FontSize: 22,
  LetterSpacing: 1,
  LineHeight: 1,
  Padding: 60,
  Margin: 0,
  MarginFill: "#171717",
  WindowBarSize: 30,
  BorderRadius: 0,
  PixelRatio: 1,
  CursorBlink: true,
  Framerate: 50,
  PlaybackSpeed: 1,
  LoopOffset: 0,
} satisfies Partial<SettingValues>;

/** Times are in milliseconds. */
export type TapeSettings = Partial<SettingValues> & Pick<SettingValues, keyof typeof DEFAULT_SETTINGS>;

/** These apply from where they stand. Any other that comes after the first command is ignored, as in VHS. */
export const LATE_SETTINGS: SettingName[] = ["TypingSpeed", "WaitTimeout", "WaitPattern", "Shell"];
