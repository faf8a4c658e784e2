/** Where and as whom a program runs. */

import { homedir, hostname, userInfo } from "node:os";
import type { RunIdentity } from "../../block/identity.ts";

export function ownIdentity(): Omit<RunIdentity, "cwd"> {
  try {
    return { host: hostname(), user: userInfo().username, home: homedir() };
  } catch {
    // A container may run as a user with no name.
    return { host: hostname(), user: process.env.USER, home: process.env.HOME };
  }
}

/** `env` holds the changes to this process's environment. */
export function identityOf({ cwd, env }: { cwd: string; env: Record<string, string | null | undefined> }): RunIdentity {
  return { ...ownIdentity(), cwd, ...(env.HOME && { home: env.HOME }) };
}
