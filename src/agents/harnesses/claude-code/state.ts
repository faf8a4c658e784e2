/** What the parser of a Claude Code transcript remembers between records. */

import type { PlanStep, Tokens } from "../../../trace/schema.ts";
import { newRecent, type Recent } from "../../import/recent.ts";

export interface ClaudeState {
  /** The folder beside the transcript that holds the session's subagents and large outputs. */
  sessionFolder: string;
  isSubagent: boolean;
  /** The file began with a sidechain (subagent) record, so such records are its main thread. */
  isSidechainFile?: boolean;
  /** The subagent of each record read, or "", by uuid. Repeats are skipped, as a resume can write old records again. */
  records: Recent<string>;
  /** The tokens already counted for each response. */
  responses: Recent<Tokens>;
  /** The id of the latest prompt that follows each record. A second prompt after one record is a rewind. */
  promptsByParent: Recent<string>;
  /** The model in use, by agent. */
  models: Map<string, string>;
  title?: { text: string; rank: number };
  /** Summaries that name a record which has not been read yet, by that record's uuid. */
  summaries: Map<string, string>;
  /** The to-do list, by task id. */
  tasks: Map<string, PlanStep>;
  /** The call that started each subagent or workflow, by its id. */
  launches: Map<string, string>;
  /** Calls that start a subagent and have no result yet, by id. */
  agentCalls: Map<string, { prompt?: string; name?: string; description?: string }>;
  /** Task tool calls that have no result yet, by id. */
  taskCalls: Map<string, { id?: string; subject?: string; status?: string }>;
  /** The call id of a shell command that the person typed, until its output is read. */
  userShellCall?: string;
}

export function newState(path: string, parent?: ClaudeState): ClaudeState {
  return {
    sessionFolder: parent?.sessionFolder ?? path.replace(/(\.jsonl)?(\.zst)?$/i, ""),
    isSubagent: parent !== undefined,
    records: newRecent(50_000),
    responses: newRecent(1_000),
    promptsByParent: newRecent(10_000),
    models: new Map(),
    summaries: new Map(),
    tasks: new Map(),
    launches: new Map(),
    agentCalls: new Map(),
    taskCalls: new Map(),
  };
}
