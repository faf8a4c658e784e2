import type { Params } from "../control/caller.ts";
import { runningSessions } from "../control/named-sessions.ts";
import { SESSION_METHODS } from "../control/session-methods.ts";
import { flagsFor, requestFrom } from "./option-flags.ts";
import { SSH_FLAG, withCaller } from "./session-access.ts";

/** For a command that calls one method: the method's flags, and a function that makes the call from their values. */
export function methodCall<Name extends "exec" | "read" | "send" | "wait" | "show" | "find">(method: Name) {
  const params: (typeof SESSION_METHODS)[Name]["params"] = SESSION_METHODS[method].params;
  return {
    params,
    flags: { ...flagsFor(params), ssh: SSH_FLAG },
    call(values: { name: string; ssh: string | undefined }, more?: Partial<Params<Name>>) {
      const request = { session: values.name, ...requestFrom(params, values), ...more };
      return withCaller(values.ssh, runningSessions, (call) => call(method, request as never));
    },
  };
}
