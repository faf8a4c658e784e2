/** Turns the prompt numbers and event ids that the user gave into omissions, or into an error that lists the right ones. */

import { badInput } from "../../../base/errors.ts";
import { plural } from "../../../base/plural.ts";
import { filePrefixOf } from "../../../trace/order.ts";
import { isNumberedPrompt } from "../../../trace/prompts.ts";
import type { Omission } from "../choices.ts";
import { isTerminalId } from "../event-ids.ts";
import type { OutlineItem, SessionOutline } from "./outline.ts";

export type PromptRange = [first: number, last: number];

export interface OmitRequest {
  prompts: PromptRange[];
  /** Events by id. The scope `turn` is for a prompt. */
  events: Pick<Omission, "id" | "scope">[];
}

interface RequestTarget {
  outline: SessionOutline;
  terminalIds: string[];
  /** The redacted first lines of those events, by id. Used only for an error. */
  headlines(ids: string[]): Map<string, string>;
}

/** How many prompts an error lists. */
const MAX_LISTED = 200;

/** Parses lists such as `3,5-7`. */
export function parsePromptRanges(lists: readonly string[]): PromptRange[] {
  return lists.flatMap((list) =>
    list.split(",").map((part): PromptRange => {
      const [, from, to = from] = /^\s*(\d{1,9})(?:\s*-\s*(\d{1,9}))?\s*$/.exec(part) ?? [];
      if (Number(from) <= Number(to)) return [Number(from), Number(to)];
      const hint =
        "The page's outline numbers the prompts, and --omit 0 lists them. For an event's id, use --omit-event.";
      throw badInput("bad_prompts", "--omit takes prompt numbers and rising ranges, such as 3,5-7.", hint);
    }),
  );
}

export function resolveRequest({ prompts: ranges, events }: OmitRequest, target: RequestTarget): Omission[] {
  const prompts = target.outline.main.filter(isNumberedPrompt);
  const turns = ranges.flatMap(([first, last]) => {
    if (first < 1 || last > prompts.length) throw noSuchPrompt(first < 1 ? first : last, prompts, target);
    return prompts.slice(first - 1, last).map((prompt) => omissionOf(prompt, "turn"));
  });
  const named = events.map(({ id, scope }): Omission => {
    if (isTerminalId(id) && target.terminalIds.includes(filePrefixOf(id))) {
      return { id: filePrefixOf(id), kind: "terminal", scope: "event" };
    }
    const item = target.outline.items.find((item) => item.id === id);
    if (!item) throw noSuchEvent(id, target);
    return omissionOf(item, isNumberedPrompt(item) ? scope : "event");
  });
  return [...turns, ...named];
}

function omissionOf({ id, time, kind, digest }: OutlineItem, scope: Omission["scope"]): Omission {
  return { id, time, kind, digest, scope };
}

function noSuchPrompt(number: number, prompts: OutlineItem[], { headlines }: RequestTarget) {
  const texts = headlines(prompts.map(({ id }) => id));
  const all = prompts.map(({ id }, index) => ({ number: index + 1, id, text: texts.get(id) ?? "(left out)" }));
  const width = String(all.length).length;
  const rows = all.slice(-MAX_LISTED).map(({ number, text }) => `  ${String(number).padStart(width)}  ${text}`);
  const message = `There is no prompt ${number}: the session has ${plural(all.length, "prompt")}.`;
  const advice = "Give --omit numbers from this list, or choose with --review.";
  return badInput("no_such_prompt", message, [advice, ...rows].join("\n"), { prompts: all });
}

function noSuchEvent(id: string, { terminalIds }: RequestTarget) {
  const hint = [
    'An id looks like b12. On the page that "trec share --local" writes, it follows the # in the link beside an event.',
    terminalIds.length > 0 && `The terminals are ${terminalIds.join(", ")}.`,
    "Or choose with --review.",
  ];
  const message = `The session has no event with the id ${JSON.stringify(id.slice(0, 80))}.`;
  return badInput("no_such_event", message, hint.filter(Boolean).join(" "));
}
