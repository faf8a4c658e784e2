/** The fields that every event of a trace has. */
export interface EventBase {
  /**
   * The same on every import, however the transcript grew. Made of `A-Za-z0-9_.-`.
   * Ids also give the order: sorted as plain strings, they list the main thread and then each subagent's.
   */
  id: string;
  /** ISO 8601, in UTC. Clocks step backwards, so never order by it. */
  time?: string;
  /** The subagent that this happened in. Absent in the main thread. */
  agent?: string;
}
