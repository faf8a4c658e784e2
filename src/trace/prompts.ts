/** Which events have a prompt number. The page, the exports and `--omit` all count by this, so it does no I/O. */

/** A prompt of the main thread, or the marker of one that was left out. So leaving one out renumbers no other. */
export function isNumberedPrompt({ kind, agent, topic }: { kind: string; agent?: string; topic?: string }): boolean {
  return !agent && (kind === "prompt" || (kind === "omitted" && (topic === "turn" || topic === "prompt")));
}
