/** Runs a program between the user and their own terminal, and records what passes. */

import type { TrecError } from "../../base/errors.ts";
import { checkProgram } from "../../pty/check-program.ts";
import type { ExitStatus } from "../../pty/exit-status.ts";
import { Pty } from "../../pty/pty.ts";
import { describeFolder } from "../../recording/folder.ts";
import { DrawingFilter } from "../display/drawing-filter.ts";
import { TerminalReset } from "../display/terminal-reset.ts";
import { takeTerminal, userTerminalSize } from "../display/user-terminal.ts";
import type { InputContext } from "../observer.ts";
import { definedOnly } from "../program/environment.ts";
import { signalEndOfInput, typePiped } from "./piped-input.ts";
import { recordedLaunch, userShell } from "./recorded-launch.ts";
import { FileRecorder } from "./recorder.ts";
import { tailScreen } from "./tail-screen.ts";

const QUERY = /\x1b(?:\[[?>=]?[\d;]*\$?[cnpqtu]|\][\d;]+\?|P[+$]q)/;

export interface RecordRequest {
  path: string;
  /** Empty for the user's shell. */
  command: string[];
  clean: boolean;
  /** Starts this, with exactly these variables, in place of what `command` and `clean` would start here. */
  launch?: { command: string[]; cwd: string; env: Record<string, string> };
  overwrite: boolean;
  /** Stops the program. */
  signal: AbortSignal;
  /** Writes to stdout, and says whether anything still reads it. */
  show(output: Buffer): boolean;
  /** Called once the file is open, before the program starts. */
  onStart(): void;
  onFailure(error: TrecError): void;
}

/** Resolves when the program has ended and the user's terminal is as it was. */
export async function record(request: RecordRequest): Promise<ExitStatus> {
  const { stdin, stdout } = process;
  const shell = request.command.length === 0;
  const { launch } = request;
  const cwd = launch?.cwd ?? process.cwd();
  const term = (launch ?? process).env.TERM || "xterm-256color";
  let size = userTerminalSize();
  const typed = shell ? [userShell()] : request.command;
  const header = {
    ...size,
    command: typed,
    shell,
    clean: request.clean,
    term,
    envNames: [],
    cwd,
    home: launch?.env.HOME,
  };
  const own = recordedLaunch(header);
  const { command, env } = launch ?? { ...own, env: definedOnly({ ...process.env, TERM: term, ...own.env }) };
  // A program that cannot start must not cost the user the file that --force would replace.
  checkProgram(command, cwd, env);
  const recorder = new FileRecorder(request.path, { ...header, folder: describeFolder(request.path, cwd) }, request);
  request.onStart();

  // With piped input the user's terminal cannot answer the program, so trec does, and keeps the queries from it.
  const answers = !stdin.isTTY;
  const filter = answers && stdout.isTTY ? new DrawingFilter() : undefined;
  const screen = tailScreen({ ...size, onReply: (reply) => answers && type(Buffer.from(reply), "reply") });
  const reset = new TerminalReset();
  const context: InputContext = {
    frame: () => screen.current().frame(),
    modes: () => screen.current().modes,
    lineSettings: () => pty.lineSettings,
  };
  let outputCount = 0;
  let isStopping = false;
  let hasEnded = false;
  let stopSignalling = () => {};
  let finish: (status: ExitStatus) => void;
  const ended = new Promise<ExitStatus>((resolve) => {
    finish = resolve;
  });

  function type(bytes: Buffer, source: "user" | "reply" = "user"): void {
    if (hasEnded) return;
    recorder.input(bytes, source, context);
    pty.write(bytes);
  }

  function stop(): void {
    if (!isStopping) void pty.stop().then(finish);
    isStopping = true;
  }

  function resize(): void {
    const { cols, rows } = userTerminalSize();
    if (cols === size.cols && rows === size.rows) return;
    size = { cols, rows };
    recorder.resize(size);
    screen.current().resize(size);
    pty.resize(size);
  }

  const pty: Pty = new Pty({
    ...size,
    command,
    cwd,
    env,
    onOutput(output) {
      outputCount++;
      recorder.output(output);
      screen.write(output);
      const sequences = reset.watch(output);
      if (!request.show(filter?.write(output) ?? output)) stop();
      if (answers && QUERY.test(sequences)) screen.current();
    },
    onExit: (status) => isStopping || finish(status),
  });
  const endInput = () => {
    if (!hasEnded) stopSignalling = signalEndOfInput(pty, () => outputCount, type);
  };

  const release = takeTerminal(() => reset.sequence());
  request.signal.addEventListener("abort", stop);
  for (const stream of [stdout, process.stderr]) stream.on("resize", resize);
  if (stdin.isTTY) stdin.on("data", type).once("end", stop).once("error", stop);
  else void typePiped(stdin, pty, () => outputCount, type).then(endInput, endInput);

  // Load the emulator while the program starts, so that it does not delay the first key.
  if (stdin.isTTY) screen.current();

  const status = await ended;
  hasEnded = true;
  if (!isStopping) pty.disown();
  stopSignalling();
  request.signal.removeEventListener("abort", stop);
  for (const stream of [stdout, process.stderr]) stream.off("resize", resize);
  recorder.exit(status, isStopping);
  release();
  stdin.destroy();
  return status;
}
