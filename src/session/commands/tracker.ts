/** Follows the lines that are typed into a program on the main screen, and the marks with which a shell answers them. */

import type { Pty } from "../../pty/pty.ts";
import { lineText } from "../../screen/text.ts";
import type { Bookmark } from "../../terminal/main-screen.ts";
import type { ShellMark } from "../../terminal/shell-marks.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import { type Entry, isStillTyped, newEntry } from "./entry.ts";
import { LineEditor } from "./line-editor.ts";
import { withoutEnding } from "./output-text.ts";
import { KnownPrompts, looksLikeContinuation, looksLikePrompt, type Prompt, type ReaderState } from "./prompts.ts";
import { OutputReader, type PromptRemover } from "./transcript.ts";
import { addKeys } from "./typed-line.ts";

/**
 * What the marks say that the shell is doing. `entered`: it has been sent a line, and has not started it.
 * `finished`: the line has ended, and the prompt is still to come. `unmarked`: no mark has come.
 */
export type ShellPhase = "unmarked" | "prompt" | "entered" | "running" | "finished";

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
    this.answerStart = terminal.mainScreen.placeBookmark();
  }

  get reader(): ReaderState {
    const { lineSettings, foregroundGroup: group } = this.#pty;
    const { canonical, echo } = lineSettings;
    const hasBracketedPaste = this.#terminal.modes.bracketedPaste;
    return { group, isRaw: !canonical, hidesInput: canonical && !echo, hasBracketedPaste };
  }

  /** The text that may be a prompt: what a line editor has just printed, or else all that is before the cursor. */
  get promptLine(): string {
    return this.editor.prompt ?? this.#terminal.mainScreen.textBeforeCursor();
  }

  /** The cursor has not left the line that was entered, so the prompt before it is the old one. */
  get isOnEnteredLine(): boolean {
    const { entry } = this;
    if (!entry || entry.echo === "none") return false;
    return entry.lineFeeds === this.#terminal.mainScreen.lineFeeds && !this.#terminal.mainScreen.linesBelow(entry.row);
  }

  /** Call before keys are written. Returns whether they enter a line. */
  input(bytes: Uint8Array): boolean {
    const terminal = this.#terminal;
    if (terminal.onAlternateScreen) {
      this.idleAt = undefined;
      return false;
    }
    const { draft } = this;
    const line = draft && isStillTyped(draft, terminal, () => this.reader) ? draft : this.#beginDraft();
    this.idleAt = undefined;
    this.hasKeptLine = false;
    this.editor.noteInput();
    addKeys(line, bytes);
    line.lineFeeds = terminal.mainScreen.lineFeeds;
    line.row = terminal.mainScreen.cursorRow;
    this.draft = line.isEntered ? undefined : line;
    if (!line.isEntered) return false;

    const lastLine = line.text.trim().split("\n").at(-1) ?? "";
    line.wasShown = terminal.mainScreen.textBeforeCursor().includes(lastLine);
    line.isNested = this.phase === "running";
    if (line.isNested) this.#ignoresOtherMarks = false;
    else this.status = null;
    if (this.phase === "prompt") this.phase = "entered";
    this.entry = line;
    terminal.mainScreen.placeBookmark(this.answerStart);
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
    // A prompt that is followed by another before it was ever looked at has taken a blank line that was typed ahead.
    if (phase === "prompt" && this.#isPromptDue) this.transcript.skip();
    else this.collect();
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
    const isEditorsLine = entry.echo === "program" && !entry.isAhead && !entry.staysInOutput;
    if (isShellsLine || !isEditorsLine || !this.transcript.skipEcho(entry)) return;
    entry.isEchoOver = true;
    this.#terminal.mainScreen.placeBookmark(this.answerStart);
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
    // If the entry was typed ahead, this mark may be for a line before it.
    if (entry) Object.assign(entry, { hasStarted: true, isEchoOver: !entry.isAhead });
    this.phase = "running";
    this.status = null;
    this.transcript.skip();
    this.transcript.forgetEchoes({ keepsAhead: true });
    this.#terminal.mainScreen.placeBookmark(this.answerStart);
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

  #beginDraft(): Entry {
    const { reader, phase, idleAt, isOnEnteredLine } = this;
    const prompt = this.#terminal.mainScreen.textBeforeCursor();
    // Output with no final line feed stands before the prompt on its line.
    const promptAlone = this.editor.prompt ?? this.prompts.atEndOf(prompt, reader.group)?.text ?? prompt;
    const isContinuation = looksLikeContinuation(promptAlone);
    const isPrompt = phase === "prompt" || (!reader.hidesInput && (looksLikePrompt(promptAlone) || isContinuation));
    const isFirstPrompt = this.entry?.reader.group !== reader.group;
    if (isPrompt && !isOnEnteredLine && (isFirstPrompt || !isContinuation)) this.learnPrompt(promptAlone);

    const echo = this.#pty.lineSettings.echo ? "kernel" : reader.isRaw ? "program" : "none";
    const followsLine = isOnEnteredLine || phase === "entered";
    const isAhead = !idleAt && (followsLine || prompt === "");
    const isAsked = !isPrompt && !followsLine && (prompt !== "" || echo !== "kernel");
    const staysInOutput = isAsked && !this.transcript.isInCommand;
    const continued = idleAt?.kind === "continuation" ? this.entry : undefined;
    const line = newEntry({ prompt, promptAlone, reader, echo, isAhead, staysInOutput }, continued);
    if (staysInOutput) return line;
    this.collect(isPrompt ? (text) => withoutEnding(text, promptAlone) : undefined);
    this.transcript.expectEcho(line);
    return line;
  }
}
