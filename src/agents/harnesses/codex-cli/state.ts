/** What the parser of a Codex rollout remembers between records. */

import type { SubagentFile } from "../../harness.ts";
import type { MessageContent } from "../../import/fields.ts";
import { newRecent, type Recent } from "../../import/recent.ts";

interface CodexCall {
  name: string;
  /** The patch that it applies, until its output has come. */
  patch?: string;
  /** Its `file_change` events have been returned. */
  hasChanges?: boolean;
  /** The outcome, from the records between the call and its output. */
  failed?: true;
  exitCode?: number;
  /** The task, if it starts a subagent. */
  task?: string;
}

/** It must have no methods, because a cursor saves and restores it as plain data. */
export class CodexState {
  threadId?: string;
  cwd?: string;
  model?: string;
  /** The thread's text is in `item_completed` records. */
  isPaginated = false;

  /** Every turn id read, shared with subagents so that they can recognise the history they inherit. */
  turns = newRecent<true>(20_000);
  parentTurns?: Recent<true>;
  /** The records being read are a copy of the parent's. */
  isInheriting = false;
  /** Records below this ordinal are the parent's. */
  ownOrdinal = 0;
  subagents = new Map<string, Omit<SubagentFile, "path"> & { path?: string }>();

  /** The ids of the latest prompts that no rewind has undone. */
  turnPrompts: string[] = [];
  /** The running turn has had its prompt, so another is typed mid-turn. */
  isPrompted = false;
  hasPromptEvents = false;
  /** The model's copy of the latest prompt. The screen's copy of the same prompt follows it. */
  userMessage?: MessageContent;

  calls = newRecent<CodexCall>(2_000);
  /** The call id of each turn's latest script, by turn id. The commands that a script runs name only their turn. */
  scripts = newRecent<string>(100);
  turnId = "";
  /** The last shell command that the person typed had its own record, so the model's copy of it adds nothing. */
  hasShellRecord = false;

  lastTotal?: number;
  /** A usage record has counted what the next `token_count` will repeat. */
  hasUsageRecord = false;

  constructor(parent?: CodexState) {
    this.parentTurns = parent?.turns;
  }
}
