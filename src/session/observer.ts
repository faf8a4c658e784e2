import type { InputModes } from "../input/modes.ts";
import type { ExitStatus } from "../pty/exit-status.ts";
import type { LineSettings } from "../pty/native.ts";
import type { Frame, Size } from "../screen/frame.ts";
import type { Rectangle } from "../screen/image.ts";

/** Who wrote input: a step, a person who is attached, or the terminal in reply to a query. */
export type InputWriter = "step" | "person" | "reply";

/** The state of the terminal just before some input is written. These are functions because few callers need them. */
export interface InputContext {
  frame(): Frame;
  modes(): InputModes;
  lineSettings(): LineSettings;
}

/** Is told of everything that passes through a session, in order. Only `reportFailure` may throw. */
export interface Recorder {
  /** In `bytes`, any echo of a typed secret is already masked. */
  output(bytes: Uint8Array): void;
  input(bytes: Uint8Array, source: InputWriter, context: InputContext): void;
  /** A `secret:` step was typed. Its value is never given out. */
  secret(): void;
  resize(size: Size): void;
  marker(name: string): void;
  /** The last call. `stopped` means that trec ended the program, which did not choose its status. */
  exit(status: ExitStatus, stopped: boolean): void;
  /** Throws, once, if the recording has had to stop, as on a full disk. */
  reportFailure(): void;
}

/** Identifies a coding agent's session, and its tool call if the harness provides an id. */
export interface AgentCall {
  sessionIds: string[];
  callId?: string;
}

/** A recorder that also notes agents' calls. Those may come after `exit`, so its last call is `close`. */
export interface AgentRecorder extends Recorder {
  /**
   * Notes that a call used the session. `looks` means that the call is given the current screen, and `parts` are the
   * rectangles that it is given cut out of their rows.
   */
  visit(agent: AgentCall, looks: boolean, parts?: readonly Rectangle[]): void;
  /** Notes that a call is returning. Its result or error may quote any of the terminal's text so far. */
  answer(agent: AgentCall): void;
  close(): void;
}

/** A recorder that forwards each call to whichever of the two exist. */
export function joinRecorders(one: Recorder | undefined, other: Recorder | undefined): Recorder | undefined {
  if (!one || !other) return one ?? other;
  const both =
    <Name extends keyof Recorder>(name: Name) =>
    (...args: Parameters<Recorder[Name]>) => {
      for (const recorder of [one, other]) Reflect.apply(recorder[name], recorder, args);
    };
  return {
    output: both("output"),
    input: both("input"),
    secret: both("secret"),
    resize: both("resize"),
    marker: both("marker"),
    exit: both("exit"),
    reportFailure: both("reportFailure"),
  };
}
