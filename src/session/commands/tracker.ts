/** Follows the lines that are typed into a program on the main screen, and the marks with which a shell answers them. */

import type { Pty } from "../../pty/pty.ts";
import { lineText } from "../../screen/text.ts";
import type { ShellMark } from "../../terminal/shell-marks.ts";
import type { Bookmark, Terminal } from "../../terminal/terminal.ts";
import { LineEditor } from "./line-editor.ts";
import { withoutEnding } from "./output-text.ts";
import {
  hasSameModes,
  KnownPrompts,
  looksLikeContinuation,
  looksLikePrompt,
  type Prompt,
  type ReaderState,
} from "./prompts.ts";
import { OutputReader, type PromptRemover } from "./transcript.ts";
import { addKeys, type TypedLine } from "./typed-line.ts";

/**
 * What the marks say that the shell is doing. `entered`: it has been sent a line, and has not started it.
 * `finished`: the line has ended, and the prompt is still to come. `unmarked`: no mark has come.
 */
export type ShellPhase = "unmarked" | "prompt" | "entered" | "running" | "finished";

/** A typed line, with the state in which it was begun. */
export interface Entry extends TypedLine {
  reader: ReaderState;
  /** It went to a command that a shell with marks is running, such as a REPL or a nested shell. */
  isNested: boolean;
  /** The terminal's count of line feeds, and its `cursorRow`, at the last key. */
  lineFeeds: number;
  row: number;
  /** A shell's mark has said that it runs. */
  hasStarted: boolean;
  /** By a mark, or because the line editor has ended, no more echo can come. */
  isEchoOver: boolean;
}

/** Text this short may be keys that a program acts on at once, such as `y` or `q`. */
const MAX_ANSWER_KEYS = 2;

export class CommandTracker {
  readonly prompts = new KnownPrompts();
  readonly editor: LineEditor;
  readonly transcript: OutputReader;
  /** Where the answer to `entry` starts. */
  readonly answerStart: Bookmark;
  phase: ShellPhase = "unmarked";
  /** The exit status of the last line, once a mark has given it. */
  status: number | null = null;
  /** The line that is being typed, and the last one that was entered. */
  draft: Entry | undefined;
  entry: Entry | undefined;
  /** The prompt at which the program was found, if it has been sent nothing since. */
  idleAt: Prompt | undefined;
  /** The shell has left a rejected line in its editor, and has been sent nothing since. */
  hasKeptLine = false;

  readonly #terminal: Terminal;
  readonly #pty: Pty;
  /** Whether trec's own hooks have marked the command that runs now. Its output may then contain others' marks. */
  #ignoresOtherMarks = false;
  /** The text of the shell's last marked prompt, and whether the one that is due has yet to be read. */
  #markedPrompt = "";
  #isPromptDue = false;

  constructor(terminal: Terminal, pty: Pty, scrollback: number) {
    this.#terminal = terminal;
    this.#pty = pty;
    this.editor = new LineEditor(terminal);
    this.transcript = new OutputReader(terminal, this.prompts, scrollback);
    this.answerStart = terminal.placeBookmark();
  }

  get reader(): ReaderState {
    const { lineSettings, foregroundGroup: group } = this.#pty;
    const { canonical, echo } = lineSettings;
    const hasBracketedPaste = this.#terminal.modes.bracketedPaste;
    return { group, isRaw: !canonical, hidesInput: canonical && !echo, hasBracketedPaste };
  }

  /** The cursor has not left the line that was entered, so the prompt before it is the old one. */
  get isOnEnteredLine(): boolean {
    const { entry } = this;
    if (!entry || entry.echo === "none") return false;
    return entry.lineFeeds === this.#terminal.lineFeeds && !this.#terminal.linesBelow(entry.row);
  }

  /** Call before keys are written. Returns whether they enter a line. */
  input(bytes: Uint8Array): boolean {
    const terminal = this.#terminal;
    if (terminal.onAlternateScreen) {
      this.idleAt = undefined;
      return false;
    }
    const line = this.#currentDraft() ?? this.#beginDraft();
    this.idleAt = undefined;
    this.hasKeptLine = false;
    this.editor.noteInput();
    addKeys(line, bytes);
    line.lineFeeds = terminal.lineFeeds;
    line.row = terminal.cursorRow;
    this.draft = line.isEntered ? undefined : line;
    if (!line.isEntered) return false;

    const lastLine = line.text.trim().split("\n").at(-1) ?? "";
    line.wasShown = terminal.textBeforeCursor().includes(lastLine);
    line.isNested = this.phase === "running";
    if (line.isNested) this.#ignoresOtherMarks = false;
    else this.status = null;
    if (this.phase === "prompt") this.phase = "entered";
    this.entry = line;
    terminal.placeBookmark(this.answerStart);
    return true;
  }

  mark({ kind, status, isOwn, keepsLine }: ShellMark): void {
    if (keepsLine) this.hasKeptLine = true;
    if (isOwn) this.#ignoresOtherMarks = true;
    else if (this.#ignoresOtherMarks) return;
    if (kind === "started") this.#start();
    else this.#end(kind, status, isOwn);
  }

  #end(kind: "finished" | "prompt", status: number | null, isOwn: boolean): void {
    const { phase, entry } = this;
    // Marks that are part of a prompt's text come again whenever a line editor draws it again.
    if (phase === "prompt" && (kind === "finished" || !isOwn)) return;
    if (phase === "entered" && kind === "prompt" && !isOwn) return;
    this.collect();
    this.transcript.forgetEchoes();
    // A shell that does not start a line may repeat the status of the one before.
    const isRejected = phase === "entered" && isOwn && entry?.reader.hasBracketedPaste;
    if (phase !== "finished" && phase !== "prompt") this.status = isRejected ? status || 1 : status;
    this.phase = kind;
    this.#isPromptDue = true;
    this.idleAt = undefined;
  }

  /** Call when a line editor ends. If it has only drawn the entered line, the output starts here. */
  endEdit(): void {
    const { entry, phase } = this;
    if (!entry || entry.isEchoOver || this.draft || this.idleAt || this.#terminal.onAlternateScreen) return;
    const isShellsLine = phase !== "unmarked" && !entry.isNested;
    if (isShellsLine || entry.isAhead || entry.echo !== "program" || !this.transcript.skipEcho(entry)) return;
    entry.isEchoOver = true;
    this.#terminal.placeBookmark(this.answerStart);
  }

  /** Collects the output so far. `removePrompt` is for a prompt that was recognized by its text. */
  collect(removePrompt?: PromptRemover): void {
    if (this.phase === "prompt") this.#collectAtMarkedPrompt();
    else if (this.phase === "finished") this.transcript.skip();
    else this.transcript.collect(removePrompt);
  }

  /** Remembers `prompt`, which stands before the cursor. */
  learnPrompt(prompt: string): void {
    const terminal = this.#terminal;
    const { lines, cursor } = terminal.frame();
    const upperLine = cursor && lines[cursor.y]?.wrapped === false ? lines[cursor.y - 1] : undefined;
    this.prompts.learn(prompt, upperLine && lineText(upperLine).trimEnd(), this.reader);
  }

  #start(): void {
    const { entry } = this;
    // A shell marks each command of a text that was pasted.
    if (this.phase === "running" && (entry?.hasStarted ?? true)) return;
    if (entry) Object.assign(entry, { hasStarted: true, isEchoOver: true });
    this.phase = "running";
    this.status = null;
    this.transcript.skip();
    this.transcript.forgetEchoes();
    this.#terminal.placeBookmark(this.answerStart);
  }

  /** What follows a prompt's mark is the prompt, and then whatever a background job prints. */
  #collectAtMarkedPrompt(): void {
    this.transcript.collect((text) => {
      const isWholePrompt = this.#isPromptDue && text !== "" && !text.endsWith("\n");
      if (text !== "") this.#isPromptDue = false;
      const prompt = this.#markedPrompt;
      if (isWholePrompt && !(prompt && text.startsWith(prompt))) this.#markedPrompt = text;
      const rest = text.startsWith(this.#markedPrompt) ? text.slice(this.#markedPrompt.length) : text;
      // A shell draws its prompt again after it reports on a job.
      return withoutEnding(rest, this.#markedPrompt);
    });
  }

  /** The draft, unless the program has left its line, as it does after a key that answers a question. */
  #currentDraft(): Entry | undefined {
    const { draft } = this;
    if (!draft || draft.lineFeeds === this.#terminal.lineFeeds) return draft;
    const { reader } = this;
    const isSameReader = reader.group === draft.reader.group && hasSameModes(reader, draft.reader);
    // An editor may be in the middle of drawing the text again, with the cursor anywhere.
    if (isSameReader && draft.text.length > MAX_ANSWER_KEYS) return draft;
    const line = this.#terminal.textBeforeCursor();
    const isShown = draft.text !== "" && line.endsWith(draft.text.slice(-1));
    const isCompleted = draft.isEdited && line !== draft.prompt && line.startsWith(draft.prompt);
    return isShown || isCompleted ? draft : undefined;
  }

  #beginDraft(): Entry {
    const terminal = this.#terminal;
    const prompt = terminal.textBeforeCursor();
    const { echo, canonical } = this.#pty.lineSettings;
    const isUnanswered = this.isOnEnteredLine;
    const { reader } = this;
    // Output with no final line feed stands before the prompt on its line.
    const promptAlone = this.editor.prompt ?? this.prompts.atEndOf(prompt, reader.group)?.text ?? prompt;
    const isFirstPrompt = this.entry?.reader.group !== reader.group;
    const isContinuation = looksLikeContinuation(promptAlone);
    const isPrompt =
      this.phase === "prompt" || (!reader.hidesInput && (looksLikePrompt(promptAlone) || isContinuation));
    const isAhead = !this.idleAt && (isUnanswered || prompt === "" || this.phase === "entered");
    if (isPrompt && !isUnanswered && (isFirstPrompt || !isContinuation)) this.learnPrompt(promptAlone);
    this.collect(isPrompt ? (text) => withoutEnding(text, promptAlone) : undefined);
    const continued = this.idleAt?.kind === "continuation" ? this.entry : undefined;
    const line: Entry = {
      prompt,
      promptAlone,
      reader,
      echo: echo ? "kernel" : canonical ? "none" : "program",
      text: "",
      lineFeeds: 0,
      row: 0,
      firstPrompt: continued?.firstPrompt ?? promptAlone,
      earlierText: continued ? continued.earlierText + continued.text : "",
      isEchoOver: false,
      isAhead,
      hasEscape: false,
      isEdited: false,
      isEntered: false,
      isNested: false,
      wasShown: false,
      hasStarted: false,
    };
    this.transcript.expectEcho(line);
    return line;
  }
}
