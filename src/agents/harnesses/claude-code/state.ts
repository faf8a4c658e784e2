/** What the parser of a Claude Code transcript remembers between records. */

import type { PlanStep, Tokens } from "../../../trace/schema.ts";
import { newRecent } from "../../import/recent.ts";

/** It must have no methods, because a cursor saves and restores it as plain data. */
export class ClaudeState {
  /** The folder beside the transcript that holds the session's subagents and large outputs. */
  sessionFolder: string;
  isSubagent: boolean;
  /** The file began with a sidechain (subagent) record, so such records are its main thread. */
  isSidechainFile?: boolean;
  /** The subagent of each record read, or "", by uuid. Repeats are skipped, as a resume can write old records again. */
  records = newRecent<string>(50_000);
  /** The tokens already counted for each response. */
  responses = newRecent<Tokens>(1_000);
  /** The id of the latest prompt that follows each record. A second prompt after one record is a rewind. */
  promptsByParent = newRecent<string>(10_000);
  /** The model in use, by agent. */
  models = new Map<string, string>();
  title?: { text: string; rank: number };
  /** Summaries that name a record which has not been read yet, by that record's uuid. */
  summaries = new Map<string, string>();
  /** The to-do list, by task id. */
  tasks = new Map<string, PlanStep>();
  /** The call that started each subagent or workflow, by its id. */
  launches = new Map<string, string>();
  /** Calls that start a subagent and have no result yet, by id. */
  agentCalls = new Map<string, { prompt?: string; name?: string; description?: string }>();
  /** Task tool calls that have no result yet, by id. */
  taskCalls = new Map<string, { id?: string; subject?: string; status?: string }>();
  /** The call id of a shell command that the person typed, until its output is read. */
  userShellCall?: string;

  constructor(path: string, parent?: ClaudeState) {
    this.sessionFolder = parent?.sessionFolder ?? path.replace(/(\.jsonl)?(\.zst)?$/i, "");
    this.isSubagent = parent !== undefined;
  }
}
