/** Finds the rows that show a secret file or a printed credential, from the command or the editor that shows them. */

import type { TextContext } from "../../redact/redactor.ts";
import { isSecretFile } from "../../redact/rules/secret-files.ts";
import type { Area, Section } from "../../redact/screens/screen-redactor.ts";
import type { Cell, Line } from "../../screen/frame.ts";
import { lineText } from "../../screen/text.ts";
import { printsCredential, printsSecretFile } from "../redact/secret-commands.ts";

const EDITORS = /(?<![\w.-])(?:n?vim?|view|nano|pico|emacs|micro|hx|mcedit)(?= )/g;
const MULTIPLEXER = /(?:^|[\s/])(?:tmux|screen|zellij|byobu)(?: |$)/;
/** A prompt, and the command after it. */
export const COMMAND_LINE = /^(.{0,80}?[$#%>❯➜λ»›▶]) (.+)$/;
const CONTENTS: TextContext = { secretFile: "contents" };

function settingOf(command: string): TextContext | undefined {
  if (printsSecretFile(command.replace(EDITORS, "cat"))) return CONTENTS;
  return printsCredential(command) ? { hasCredential: true } : undefined;
}

/** Compares only the first and last characters, as the folder in a prompt changes. A `#` before text may be a comment. */
function isPrompt(text: string, prompt: string): boolean {
  return prompt === "#"
    ? text === "#"
    : text[0] === prompt[0] && `${text.slice(0, 100)} `.includes(`${prompt.at(-1)} `);
}

/** Editors and pagers name their file at the start of one of the last two rows, and nano in the first. */
function namesSecretFile(texts: readonly string[]): boolean {
  const top = texts[0]?.includes("nano") ? texts[0].split(/\s+/) : [];
  return [...top, ...texts.slice(-2).map((text) => /^"?([^\s"]*)/.exec(text)?.[1] ?? "")].some(isSecretFile);
}

/** Beside a secret file, the areas to leave visible: all frames, and windows with a whole, harmless file name. */
function otherFiles(windows: readonly EditorWindow[]): Area[] {
  if (!windows.some(({ file }) => isSecretFile(file))) return [];
  return windows.flatMap(({ file, text, frame }) =>
    /^[\w.~/][\w.~/-]*$/.test(file) && !isSecretFile(file) ? [text, ...frame] : frame,
  );
}

/** Follows the commands at one shell's prompt. */
class ShellTracker {
  /** The last command that shows a secret has not ended. */
  isRunning = false;
  lastCommand = "";
  /** That command's prompt and setting, for when it has scrolled out of the rows that are read. */
  #last: { prompt: string; setting: TextContext } | undefined;

  /** The first `above` rows have scrolled off. With `hasScrolled`, more may have. */
  sections(rows: readonly { text: string; wrapped: boolean }[], above: number, hasScrolled: boolean): Section[] {
    const sections: Section[] = [];
    const add = (from: number, prompt: string, setting: TextContext) => {
      const end = rows.findIndex(({ text, wrapped }, y) => y >= from && !wrapped && isPrompt(text, prompt));
      sections.push({ from: from - above, to: (end < 0 ? rows.length : end) - above, setting });
      this.isRunning = end < 0;
      this.#last = prompt !== "#" && (end < 0 || end > above) ? { prompt, setting } : undefined;
    };
    const earlier = this.#last;
    this.isRunning = false;
    for (let y = 0; y < rows.length; ) {
      let text = rows[y++]?.text ?? "";
      while (rows[y]?.wrapped) text += rows[y++]?.text;
      const [, prompt = "", command] = COMMAND_LINE.exec(text) ?? [];
      if (command === undefined) continue;
      this.lastCommand = command;
      const setting = settingOf(command);
      if (setting) add(y, prompt, setting);
    }
    if (earlier && sections.length === 0 && hasScrolled) add(0, earlier.prompt, earlier.setting);
    else if (sections.length === 0) this.#last = undefined;
    return sections;
  }
}

/** Returns a function to call with each line of output, in order. It covers lines that scroll off between two screens. */
export function outputTracker(program: string): (line: string) => TextContext | undefined {
  const ofProgram = settingOf(program);
  let running: { prompt: string; setting: TextContext } | undefined;
  return (line) => {
    if (ofProgram) return ofProgram;
    if (running && !isPrompt(line.trimEnd(), running.prompt)) return running.setting;
    const [, prompt = "", command] = COMMAND_LINE.exec(line) ?? [];
    const setting = command === undefined ? undefined : settingOf(command);
    running = setting && { prompt, setting };
    return undefined;
  };
}

export class SecretViews {
  readonly #ofProgram: TextContext | undefined;
  readonly #isMultiplexer: boolean;
  readonly #shell = new ShellTracker();
  /** One for each pane of a multiplexer, from the left. */
  #panes: ShellTracker[] = [];
  #isEditing = false;

  constructor(command: string) {
    this.#ofProgram = settingOf(command);
    this.#isMultiplexer = MULTIPLEXER.test(command);
  }

  /** Call it for each screen, in order. Rows count from the top of `lines`, so those of `above` are below 0. */
  sections(above: readonly Line[], lines: readonly Line[], isAlternate: boolean, hasCursor: boolean): Section[] {
    const windows = isAlternate ? editorWindows(lines) : [];
    // An editor hides the cursor while it draws, and until it is done a status line may name the wrong file.
    const spared = () => (hasCursor && windows.length > 1 ? otherFiles(windows) : undefined);
    const whole = (setting: TextContext) => [{ from: -above.length, to: lines.length, setting, spared: spared() }];
    if (this.#ofProgram) return whole(this.#ofProgram);
    const rows = [...above, ...lines].map((line) => ({ text: lineText(line).trimEnd(), wrapped: line.wrapped }));
    const texts = rows.map(({ text }) => text);
    const isNamed = namesSecretFile(texts) || windows.some(({ file }) => isSecretFile(file));
    this.#isEditing = isAlternate && (this.#isEditing || this.#shell.isRunning || isNamed);
    if (this.#isEditing) return whole(CONTENTS);
    if (!isAlternate) {
      this.#panes = [];
      return this.#shell.sections(rows, above.length, above.length > 0);
    }
    if (!this.#isMultiplexer && !MULTIPLEXER.test(this.#shell.lastCommand)) return [];
    const split = texts.slice(above.length).map((text) => text.split("│"));
    return Array.from({ length: Math.max(...split.map(({ length }) => length)) }, (_, i) => {
      this.#panes[i] ??= new ShellTracker();
      const pane = split.map((parts) => ({ text: parts[i]?.trimEnd() ?? "", wrapped: false }));
      return this.#panes[i].sections(pane, 0, true);
    }).flat();
  }
}

interface EditorWindow {
  /** The first word of the window's status line. */
  file: string;
  text: Area;
  /** The status line, and the border on its right. */
  frame: Area[];
}

const isBorder = ({ text, style }: Cell) => style.inverse && (text === "|" || text === "│");

/** Reads the windows of a split editor from their status lines, which Vim draws in reverse video. */
function editorWindows(lines: readonly Line[]): EditorWindow[] {
  const windows: EditorWindow[] = [];
  if (!lines.some(({ cells }) => cells[0]?.style.inverse)) return windows;
  /** By column, the row under the last status line. */
  const tops: number[] = lines[0]?.cells.map(() => 0) ?? [];
  lines.forEach(({ cells }, y) => {
    const above = lines[y - 1]?.cells;
    if (!above) return;
    for (let left = 0, right = 0; left < cells.length; left = ++right) {
      while (right < cells.length && !isBorder(above[right] as Cell)) right++;
      const status = cells.slice(left, right);
      if (status.length === 0 || !status.every(({ style }) => style.inverse)) continue;
      const from = tops[left] ?? 0;
      tops.fill(y + 1, left, right);
      windows.push({
        file: /^(\S+) /.exec(status.map(({ text }) => text).join(""))?.[1] ?? "",
        text: { from, to: y, left, right },
        frame: [
          { from: y, to: y + 1, left, right },
          { from, to: y + 1, left: right, right: right + 1 },
        ],
      });
    }
  });
  return windows;
}
