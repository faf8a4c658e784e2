/** A session's title, times and totals, computed from its events. The page uses this too, so it does no I/O. */

import type { Tokens, TraceEvent } from "./schema.ts";
import { isTerminalEvent } from "./terminal-events.ts";

interface ChangedFile {
  path: string;
  added: number;
  removed: number;
}

export interface TraceSummary {
  /** The harness's title, else the first line of the first prompt, with slash commands as a last resort. */
  title?: string;
  /** In order of first use. */
  models: string[];
  startedAt?: string;
  endedAt?: string;
  durationMs: number;
  /** Subagents and undone turns included: they were paid for. */
  tokens: Tokens;
  files: ChangedFile[];
  events: number;
  /** In the main thread. */
  prompts: number;
  /** A script's inner calls are not counted again, here or in `failedCalls`. */
  toolCalls: number;
  failedCalls: number;
  subagents: number;
}

const TITLE_LENGTH = 120;

export function noTokens(): Tokens {
  return { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 };
}

export function totalTokens({ input, cacheRead, cacheWrite, output }: Tokens): number {
  return input + cacheRead + cacheWrite + output;
}

/** The first line that is not blank, cut to the length of a title. */
export function headline(text: string): string {
  const line = /\S.*/.exec(text)?.[0].trimEnd() ?? "";
  return line.length > TITLE_LENGTH ? `${line.slice(0, TITLE_LENGTH - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

/** Takes events one at a time, each id once, for a caller that streams them. */
export class Summarizer {
  readonly #counts = { events: 0, prompts: 0, toolCalls: 0, failedCalls: 0, subagents: 0 };
  readonly #tokens = noTokens();
  readonly #models = new Set<string>();
  readonly #files = new Map<string, ChangedFile>();
  readonly #openInnerCalls = new Set<string>();
  #title: string | undefined;
  #firstCommand: string | undefined;
  #startedAt: string | undefined;
  #endedAt: string | undefined;

  add(event: TraceEvent): void {
    this.#counts.events++;
    // A session can be left open for hours after its last work, and only the hooks see it end.
    if (event.time && event.kind !== "hook" && !isTerminalEvent(event)) {
      if (!this.#startedAt || event.time < this.#startedAt) this.#startedAt = event.time;
      if (!this.#endedAt || event.time > this.#endedAt) this.#endedAt = event.time;
    }
    switch (event.kind) {
      case "prompt":
        if (event.agent) break;
        this.#counts.prompts++;
        if (event.text.startsWith("/")) this.#firstCommand ??= headline(event.text);
        else this.#title ||= headline(event.text);
        break;
      case "title":
        this.#title = headline(event.text);
        break;
      case "model":
        this.#models.add(event.model);
        break;
      case "usage":
        for (const key of Object.keys(this.#tokens) as (keyof Tokens)[]) this.#tokens[key] += event.tokens[key];
        break;
      case "tool_call":
        if (event.parentCallId) this.#openInnerCalls.add(event.callId);
        else this.#counts.toolCalls++;
        break;
      case "tool_result":
        if (!this.#openInnerCalls.delete(event.callId) && event.failed) this.#counts.failedCalls++;
        break;
      case "file_change": {
        const path = event.movedTo ?? event.path;
        const { added = 0, removed = 0 } = this.#files.get(path) ?? {};
        this.#files.set(path, { path, added: added + event.added, removed: removed + event.removed });
        break;
      }
      case "subagent":
        this.#counts.subagents++;
        break;
    }
  }

  summary(): TraceSummary {
    return {
      title: this.#title || this.#firstCommand,
      models: [...this.#models],
      startedAt: this.#startedAt,
      endedAt: this.#endedAt,
      durationMs: Date.parse(this.#endedAt ?? "") - Date.parse(this.#startedAt ?? "") || 0,
      tokens: { ...this.#tokens },
      files: [...this.#files.values()],
      ...this.#counts,
    };
  }
}

export function summarize(events: Iterable<TraceEvent>): TraceSummary {
  const summarizer = new Summarizer();
  for (const event of events) summarizer.add(event);
  return summarizer.summary();
}
