/** Answers the queries that xterm.js ignores or gets wrong, and records those that get no answer. */

import { CELL_PIXELS } from "../input/modes.ts";
import { sgrParameters } from "../screen/ansi.ts";
import { CURSOR_STYLES, type Cursor } from "../screen/frame.ts";
import { SIXEL_REGISTERS } from "./images/sixel-decoder.ts";
import type { ModeTracker } from "./mode-tracker.ts";
import type { Profile } from "./profiles.ts";
import type { Emulator, StringHandler } from "./xterm/emulator.ts";

interface QueryContext {
  emulator: Emulator;
  profile: Profile;
  modes: ModeTracker;
  cursor(): Cursor;
  reply(text: string): void;
  unanswered(query: string): void;
}

/** The terminfo capabilities that XTGETTCAP reports. An empty value is a flag. */
const CAPABILITIES = new Map([
  ["Co", "256"],
  ["colors", "256"],
  ["RGB", "8/8/8"],
  ["Tc", ""],
  ["Su", ""],
  ["indn", "\x1b[%p1%dS"],
  ["Smulx", "\x1b[4:%p1%dm"],
  ["Setulc", "\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%d%;m"],
  ["Ss", "\x1b[%p1%d q"],
  ["Se", "\x1b[0 q"],
  ["Sync", "\x1b[?2026%?%p1%{1}%-%tl%eh%;"],
]);

/** The OSC numbers whose queries trec cannot answer, such as the clipboard's (52). */
const UNANSWERED_OSC = [5, 13, 14, 17, 19, 21, 22, 50, 52, 99, 1337];

/** The sequence as the program wrote it: the parameters go after the prefix, and a lone 0 is left out. */
function csiText(name: string, params: Int32Array): string {
  const numbers = params.join(";").replace(/^0$/, "");
  return `\x1b[${name.replace(/^[<-?]?/, `$&${numbers}`)}`;
}

function answerControlSequences({ emulator, profile, modes, cursor, reply, unanswered }: QueryContext): void {
  const xterm = emulator.api;
  const position = () => {
    const { x, y } = cursor();
    return `${y + 1 - (xterm.modes.originMode ? emulator.margins.top : 0)};${x + 1}`;
  };
  const pixels = () => `${xterm.rows * CELL_PIXELS.height};${xterm.cols * CELL_PIXELS.width}`;
  const hasSixel = profile.images.includes("sixel");
  /** XTSMGRAPHICS. Its values cannot be changed, so every action reports them. */
  const graphics = (item: number, action = 0) => {
    const value = { 1: SIXEL_REGISTERS, 2: pixels().split(";").reverse().join(";") }[item];
    if (!hasSixel || value === undefined) return `\x1b[?${item};1;0S`;
    return action >= 1 && action <= 4 ? `\x1b[?${item};0;${value}S` : `\x1b[?${item};2;0S`;
  };
  const windowReports: Record<number, () => string | null> = {
    11: () => "\x1b[1t",
    13: () => "\x1b[3;0;0t",
    14: () => `\x1b[4;${pixels()}t`,
    15: () => `\x1b[5;${pixels()}t`,
    16: () => `\x1b[6;${CELL_PIXELS.height};${CELL_PIXELS.width}t`,
    18: () => `\x1b[8;${xterm.rows};${xterm.cols}t`,
    19: () => `\x1b[9;${xterm.rows};${xterm.cols}t`,
    // Reporting a title would let output type into the program.
    20: () => null,
    21: () => null,
  };
  /** Each returns the reply, null to record the query as unanswered, or undefined to leave it to xterm.js. */
  const answers: Record<string, (first: number, second?: number) => string | null | undefined> = {
    // A VT220 with ANSI colour, and 4 for Sixel.
    c: (n) => (n === 0 ? `\x1b[?62;${hasSixel ? "4;" : ""}22c` : undefined),
    ">c": (n) => (n === 0 ? `\x1b[>${profile.secondaryAttributes}c` : undefined),
    "=c": (n) => (n === 0 ? "\x1bP!|00000000\x1b\\" : undefined),
    ">q": (n) => (n === 0 ? `\x1bP>|${profile.version}\x1b\\` : undefined),
    n: (n) => (n === 6 ? `\x1b[${position()}R` : undefined),
    "?n": (n) => (n === 6 ? `\x1b[?${position()}R` : n === 996 ? undefined : null),
    "?m": (n) => (n === 4 && profile.modifyOtherKeys ? `\x1b[>4;${modes.inputModes().modifyOtherKeys}m` : null),
    "?u": () => (profile.kittyKeyboard ? undefined : null),
    "?$p": (n) => (modes.isOn(n) === undefined ? undefined : `\x1b[?${n};${modes.isOn(n) ? 1 : 2}$y`),
    "?S": graphics,
    t: (n) => windowReports[n]?.(),
    x: () => null,
    "*y": () => null,
  };
  for (const [name, answer] of Object.entries(answers)) {
    emulator.onCsi(name, (params) => {
      const text = answer(params[0] ?? 0, params[1]);
      if (text === null) unanswered(csiText(name, params));
      else if (text !== undefined) reply(text);
      return text !== undefined;
    });
  }
}

function answerStrings({ emulator, profile, cursor, reply }: QueryContext): void {
  emulator.api.parser.registerDcsHandler({ intermediates: "+", final: "q" }, (hexNames) => {
    for (const hexName of hexNames.split(";", 64)) {
      // Only hex digits are echoed, so that output cannot type into the program.
      const echo = /^[\da-f]{0,128}$/i.test(hexName) ? hexName : "";
      const name = Buffer.from(echo, "hex").toString();
      const value = name === "TN" || name === "name" ? profile.environment.TERM : CAPABILITIES.get(name);
      const assignment = value ? `=${Buffer.from(value).toString("hex").toUpperCase()}` : "";
      reply(`\x1bP${value === undefined ? 0 : 1}+r${echo}${assignment}\x1b\\`);
    }
    return true;
  });
  emulator.api.parser.registerDcsHandler({ intermediates: "$", final: "q" }, (setting) => {
    const { style, blinking } = cursor();
    if (setting === "m") reply(`\x1bP1$r${sgrParameters(emulator.pen)}m\x1b\\`);
    else if (setting === " q") reply(`\x1bP1$r${CURSOR_STYLES.indexOf(style) * 2 + (blinking ? 1 : 2)} q\x1b\\`);
    return setting === "m" || setting === " q";
  });
}

/** Passes the first 80 characters of each control string to `inspect`. The rest may be a whole image. */
function onStringStart(inspect: (head: string) => void): StringHandler {
  let head = "";
  return {
    start() {
      head = "";
    },
    put(codePoints, start, end) {
      for (let at = start; at < end && head.length < 80; at++) head += String.fromCodePoint(codePoints[at] ?? 0);
    },
    end(isComplete) {
      if (isComplete) inspect(head);
      return false;
    },
  };
}

function noteUnansweredStrings({ emulator, profile, unanswered }: QueryContext): void {
  for (const command of UNANSWERED_OSC) {
    const inspect = (head: string) => {
      if (/(^|[;=])\?(;|$)|^(Report|Capabilities)/.test(head)) unanswered(`\x1b]${command};${head}`);
    };
    emulator.onOsc(command, onStringStart(inspect));
  }
  if (profile.images.includes("kitty")) return;
  const inspect = (head: string) => {
    const [control = ""] = head.split(";");
    if (control.split(",").includes("a=q")) unanswered(`\x1b_G${control}`);
  };
  emulator.onApc({ final: "G" }, onStringStart(inspect));
}

export function answerQueries(context: QueryContext): void {
  answerControlSequences(context);
  answerStrings(context);
  noteUnansweredStrings(context);
}
