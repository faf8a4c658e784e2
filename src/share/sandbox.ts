/** Recognises a failure that an agent's sandbox caused, and suggests the command to run outside it. */

import { CALLERS } from "../agents/harnesses/callers.ts";
import { callingAgent } from "../agents/terminals/caller.ts";
import { cannotRun, TrecError } from "../base/errors.ts";
import { shellWord } from "../base/shell-word.ts";

const DENIALS = ["EPERM", "EACCES", "EROFS"];
const SANDBOX_VARIABLES = Object.values(CALLERS).flatMap(({ sandboxVariables = [] }) => sandboxVariables);

/** Returns `error`, unless a sandbox is the likely cause. `words` are trec's arguments, and must hold no token. */
export function explainSandbox(error: unknown, words: string[]): unknown {
  if (!(error instanceof TrecError) || !["unreachable", "cannot_write"].includes(error.code)) return error;
  const isDenied = DENIALS.includes(String(error.details?.errno));
  const hasSandboxVariable = SANDBOX_VARIABLES.some((name) => process.env[name]);
  // Outside an agent, a denied write is more likely a matter of file permissions.
  const isSandboxDenial = isDenied && (error.code === "unreachable" || callingAgent() !== undefined);
  if (!hasSandboxVariable && !isSandboxDenial) return error;
  const command = ["trec", ...words].map(shellWord).join(" ");
  const hint = `Run this in a terminal of your own, outside the sandbox: ${command}`;
  return cannotRun("sandboxed", `${error.message} The agent's sandbox seems to block it.`, hint, { command });
}
