/** The parts of a harness that commands need without loading its importer. The rest is in harness.ts. */

/** Exported by a harness's identity.ts. The hook, the page and every session command load it, so keep it small. */
export interface HarnessIdentity {
  /** As its makers spell it. */
  title: string;
  /** The field of a hook's payload that holds the session id. */
  sessionField?: string;
  /** The environment variables, best first, that tell a command which session runs it. */
  sessionVariables: readonly string[];
  /** The environment variable that tells a command which tool call runs it. */
  callVariable?: string;
}

/** Exported by a harness's caller.ts: how the harness calls trec, other than through hooks. */
export interface HarnessCaller {
  /** The environment variables that it sets for commands in its sandbox. */
  sandboxVariables?: readonly string[];
  /** The ids in the `_meta` of its MCP requests, and the field of a hook's payload that holds the same call id. */
  mcp?: { ids(meta: Record<string, unknown>): { sessionIds: unknown[]; callId: unknown }; hookCallField: string };
}
