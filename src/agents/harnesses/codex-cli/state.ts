/** What the parser of a Codex rollout remembers between records. */

import type { SubagentFile } from "../../harness.ts";
import type { MessageContent } from "../../import/fields.ts";
import { newRecent, type Recent } from "../../import/recent.ts";

export interface CodexCall {
  name: string;
  /** The patch that it applies, until its output has come. */
  patch?: string;
  /** Its file changes have been given. */
  hasChanges?: boolean;
  /** What the records between the call and its output said of how it went. */
  failed?: true;
  exitCode?: number;
  /** The task, if it starts a subagent. */
  task?: string;
}

export interface CodexState {
  threadId?: string;
  cwd?: string;
  model?: string;
  /** The thread's text is in `item_completed` records. */
  isPaginated: boolean;

  /** Every turn id read, shared with subagents so that they can tell the history they inherit. */
  turns: Recent<true>;
  parentTurns?: Recent<true>;
  /** The records being read are a copy of the parent's. */
  isInheriting: boolean;
  /** Records below this ordinal are the parent's. */
  ownOrdinal: number;
  subagents: Map<string, Omit<SubagentFile, "path"> & { path?: string }>;

  /** The ids of the latest prompts that no rewind has undone. */
  turnPrompts: string[];
  /** The running turn has had its prompt, so another is typed mid-turn. */
  isPrompted: boolean;
  hasPromptEvents: boolean;
  /** The last thing that the model was told in the person's name. The prompt's own record follows it. */
  userMessage?: MessageContent;

  calls: Recent<CodexCall>;
  /** The latest script of each turn, by turn id. The commands it ran name only their turn. */
  scripts: Recent<string>;
  turnId: string;
  /** The last shell escape came with its own record, so the model's copy of it adds nothing. */
  hasShellRecord: boolean;

  lastTotal?: number;
  /** A usage record has counted what the next `token_count` will repeat. */
  hasUsageRecord: boolean;
}

export function newState(_path: string, parent?: CodexState): CodexState {
  return {
    isPaginated: false,
    turns: newRecent(20_000),
    parentTurns: parent?.turns,
    isInheriting: false,
    ownOrdinal: 0,
    subagents: new Map(),
    turnPrompts: [],
    isPrompted: false,
    hasPromptEvents: false,
    calls: newRecent(2_000),
    scripts: newRecent(100),
    turnId: "",
    hasShellRecord: false,
    hasUsageRecord: false,
  };
}
