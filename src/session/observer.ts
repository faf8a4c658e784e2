import type { InputModes } from "../input/modes.ts";
import type { ExitStatus } from "../pty/exit-status.ts";
import type { LineSettings } from "../pty/native.ts";
import type { Frame, Size } from "../screen/frame.ts";

/** Who wrote input: a step, a person who is attached, or the terminal in reply to a query. */
export type InputWriter = "step" | "person" | "reply";

/** The terminal as it is just before some input is written. Each is read only when asked for. */
export interface InputContext {
  frame(): Frame;
  modes(): InputModes;
  lineSettings(): LineSettings;
}

/** Hears all that passes through a session, in order. No method may throw. */
export interface Recorder {
  /** Echoes of secrets are masked already. */
  output(bytes: Uint8Array): void;
  input(bytes: Uint8Array, source: InputWriter, context: InputContext): void;
  /** A `secret:` step was typed. Its value is never given out. */
  secret(): void;
  resize(size: Size): void;
  marker(name: string): void;
  /** The last call. `stopped` says that trec ended the program, so the status is not its own doing. */
  exit(status: ExitStatus, stopped: boolean): void;
  /** The one that throws, and only once: if the recording has had to stop, as on a full disk. */
  reportFailure(): void;
}

/** A coding agent's tool call, as far as its harness names it. */
export interface AgentCall {
  sessionIds: string[];
  callId?: string;
}

/** A recorder that also hears of agents' calls. Those may come after `exit`, so its last call is `close`. */
export interface AgentRecorder extends Recorder {
  /** `looks` says that the call is handed the screen as it is now. */
  visit(agent: AgentCall, looks: boolean): void;
  /** The call gets its result or error now, which may hold any of the terminal's text so far. */
  answer(agent: AgentCall): void;
  close(): void;
}

/** Tells both, when there are two. */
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
