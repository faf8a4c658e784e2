/** The table of methods as a client sees it. This file holds only types, so a client loads no schema. */

import type * as z from "zod/mini";
import type { Status } from "../session/contract.ts";
import type { HOST_METHODS } from "./host-methods.ts";
import type { SESSION_METHODS } from "./session-methods.ts";

type Methods = typeof SESSION_METHODS & typeof HOST_METHODS;

export type MethodName = keyof Methods;
export type Params<M extends MethodName> = z.input<Methods[M]["params"]>;

export type LiveStatus = { session: string; state: "running" | "exited" } & Status;

/** A named session whose keeper does not answer. It was killed (`lost`), or cannot be used (`unreachable`). */
export interface AbsentStatus extends Partial<Pick<Status, "command" | "cwd" | "startedAt">> {
  session: string;
  state: "lost" | "unreachable";
  /** What happened, and what to do. */
  problem: string;
}

export type ListedStatus = LiveStatus | AbsentStatus;

export type Result<M extends MethodName> = M extends "status" ? ListedStatus : Awaited<ReturnType<Methods[M]["run"]>>;

/** Reaches sessions, on this machine or another. */
export type Caller = <M extends MethodName>(method: M, params: Params<M>, signal?: AbortSignal) => Promise<Result<M>>;
