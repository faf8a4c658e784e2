/** Records a running program to a `.trec` file, for `record` and for `--record` on any session. */

import { isDeepStrictEqual } from "node:util";
import { cannotRun, type TrecError } from "../../base/errors.ts";
import { beforeProcessEnds } from "../../pty/exit-cleanup.ts";
import { type ExitStatus, shellStatus } from "../../pty/exit-status.ts";
import type { EventBody, RecordingHeader } from "../../recording/events.ts";
import { TrecWriter, type WriterOptions } from "../../recording/trec-writer.ts";
import { hexColor } from "../../screen/color.ts";
import type { Size } from "../../screen/frame.ts";
import { DEFAULT_THEME, paletteColor } from "../../screen/theme.ts";
import { PROFILES } from "../../terminal/profiles.ts";
import type { InputContext, InputWriter, Recorder } from "../observer.ts";
import type { ProgramSettings } from "../program/hosted-program.ts";
import { ownIdentity } from "../program/identity.ts";
import { SecretFilter } from "../secrets/secret-filter.ts";
import { eraseSecrets } from "./erase-secrets.ts";

export const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export class FileRecorder implements Recorder {
  #unreported: TrecError | undefined;
  readonly #writer: TrecWriter;
  readonly #filter: SecretFilter;
  readonly #eraseSecrets: () => void;
  readonly #startedAt = performance.now();
  /** Cancels the flush that runs if this process ends early. Undefined once the program has ended. */
  #withdrawFlush: (() => void) | undefined;

  /** Adds the start time, user, home and host to `header`. */
  constructor(path: string, header: RecordingHeader, { overwrite = true, onFailure }: Partial<WriterOptions> = {}) {
    const noteFailure = (error: TrecError) => {
      this.#unreported = error;
      onFailure?.(error);
    };
    const whole = {
      ...header,
      startedAt: new Date().toISOString(),
      pid: process.pid,
      ...ownIdentity(),
      ...(header.home && { home: header.home }),
    };
    this.#writer = new TrecWriter(path, whole, { overwrite, onFailure: noteFailure });
    this.#filter = new SecretFilter((event) => this.#writer.write(event));
    this.#eraseSecrets = () => {
      try {
        eraseSecrets(path, whole, this.#filter.finish());
      } catch (error) {
        const message = `${path} may hold a password, because it could not be rewritten: ${(error as Error).message}`;
        noteFailure(cannotRun("recording_failed", message, 'Check it with "trec dump" before you pass it on.'));
      }
    };
    this.#withdrawFlush = beforeProcessEnds(() => {
      this.#filter.settle();
      this.#writer.flush();
      this.#eraseSecrets();
    });
  }

  output(bytes: Uint8Array): void {
    this.#add({ kind: "output", bytes: asBuffer(bytes) });
  }

  input(bytes: Uint8Array, from: InputWriter | "user", context: InputContext): void {
    const source = from === "person" ? "attached" : from;
    const event = { timeMs: this.#now(), kind: "input", source, bytes: asBuffer(bytes) } as const;
    if (source === "reply") this.#filter.pass(event);
    else this.#filter.input(event, context);
  }

  secret(): void {
    this.#add({ kind: "secret", source: "step" });
  }

  resize({ cols, rows }: Size): void {
    this.#add({ kind: "resize", cols, rows });
  }

  marker(name: string): void {
    this.#add({ kind: "marker", name });
  }

  exit(status: ExitStatus, stopped: boolean): void {
    this.#filter.settle();
    this.#add({
      kind: "exit",
      status: shellStatus(status),
      signal: status.signal ?? undefined,
      stopped: stopped || undefined,
    });
    this.#writer.close();
    this.#eraseSecrets();
    this.#withdrawFlush?.();
    this.#withdrawFlush = undefined;
  }

  reportFailure(): void {
    const failure = this.#unreported;
    this.#unreported = undefined;
    if (!failure) return;
    const goesOn = this.#withdrawFlush !== undefined;
    const hint = failure.hint + (goesOn ? " A named session goes on unrecorded: repeat this command to carry on." : "");
    throw cannotRun("recording_failed", `${failure.message} The recording stops there.`, hint);
  }

  #now(): number {
    return performance.now() - this.#startedAt;
  }

  #add(body: EventBody): void {
    this.#filter.pass(Object.assign(body, { timeMs: this.#now() }));
  }
}

/** The recorder of a session that trec hosts. It replaces the file. */
export function sessionRecorder(path: string, settings: ProgramSettings, fields: Partial<RecordingHeader>) {
  return new FileRecorder(path, { ...sessionHeader(settings), ...fields });
}

export function sessionHeader(settings: ProgramSettings): RecordingHeader {
  const { command, cols, rows, cwd, env, host, theme, userShell, clean } = settings;
  const palette = Array.from({ length: 16 }, (_, index) => hexColor(paletteColor(theme, index))).join(":");
  const colors = { fg: hexColor(theme.foreground), bg: hexColor(theme.background), palette };
  return {
    cols,
    rows,
    command: [...command],
    // A shell with arguments must be started as it was.
    shell: userShell && command.length === 1,
    clean,
    profile: host,
    term: PROFILES[host].environment.TERM,
    theme: isDeepStrictEqual(theme, DEFAULT_THEME) ? undefined : colors,
    envNames: Object.keys(env).filter((name) => env[name] !== null),
    cwd,
  };
}
