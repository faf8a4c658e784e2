/** The little that the hook, the page and every session command know of a harness. The rest is in harness.ts. */
export interface HarnessIdentity {
  /** As its makers spell it. */
  title: string;
  /** The variables, best first, that give the commands an agent runs the id of its session. */
  sessionVariables: readonly string[];
  /** The one that gives them the id of their tool call. */
  callVariable?: string;
  /** Those that it sets for the commands that it confines. */
  sandboxVariables?: readonly string[];
}
