/** The types of the methods as a client sees them. */

import type { ArtifactPaths } from "../render/artifacts.ts";
import type { FrameJson } from "../screen/frame-json.ts";
import type { FromAgent, SettledScreen, Status } from "../session/contract.ts";
import type { OptionValues } from "../session/options/option.ts";
import type { RecordingPaths } from "../session/record/save-recording.ts";
import type { HOST_METHODS } from "./host-methods.ts";
import type { SessionResults } from "./session-handlers.ts";
import type { SESSION_METHODS } from "./session-methods.ts";

type Methods = typeof SESSION_METHODS & typeof HOST_METHODS;

export type MethodName = keyof Methods;
export type Params<Name extends MethodName> = OptionValues<Methods[Name]["params"]> & FromAgent;

export type LiveStatus = SessionResults["status"];

/** A named session whose keeper does not answer. It was killed (`lost`), or cannot be used (`unreachable`). */
export interface AbsentStatus extends Partial<Pick<Status, "command" | "cwd" | "startedAt">> {
  session: string;
  state: "lost" | "unreachable";
  /** What happened, and what to do. */
  problem: string;
}

export type ListedStatus = LiveStatus | AbsentStatus;

export interface Results extends Omit<SessionResults, "status"> {
  status: ListedStatus;
  launch: LiveStatus;
  saveRecording: { files: RecordingPaths };
  list: { sessions: ListedStatus[] };
  snapshot: Pick<SettledScreen, "reason" | "exit" | "region"> & {
    text: string;
    frame?: FrameJson;
    files?: ArtifactPaths;
  };
}

/** Calls a method, on this machine or another. */
export type Caller = <Name extends MethodName>(
  method: Name,
  params: Params<Name>,
  signal?: AbortSignal,
) => Promise<Results[Name]>;
