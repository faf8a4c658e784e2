/** Finds which of a thread's events came from one response of the model, using the usage events. */

import type { UsageEvent } from "../../trace/schema.ts";
import type { ThreadItem } from "./threads.ts";

/** Consecutive items that are known to be from one response. */
interface ResponsePart {
  items: ThreadItem[];
  usage?: UsageEvent;
  /** The id of the first result of one of its calls. */
  answeredAt?: string;
}

function isFromModel({ event }: ThreadItem): boolean {
  if (event.kind === "tool_call") return !event.byUser;
  if (event.kind === "plan") return !event.callId && !event.steps;
  return event.kind === "reply" || event.kind === "thinking" || event.kind === "usage";
}

const isSameResponse = (a: UsageEvent, b: UsageEvent) => a.responseId !== undefined && a.responseId === b.responseId;

function endsBefore(part: ResponsePart, { event }: ThreadItem): boolean {
  if (event.kind === "usage") return part.usage !== undefined && !isSameResponse(part.usage, event);
  return event.id > (part.answeredAt ?? event.id) && !(event.kind === "tool_call" && event.parentCallId);
}

/** Claude Code runs a tool while the response is still arriving, so results can fall between one response's parts. */
function continues(earlier: ResponsePart, part: ResponsePart): boolean {
  if (!earlier.usage) return false;
  return part.usage ? isSameResponse(earlier.usage, part.usage) : earlier.usage.id < (earlier.answeredAt ?? "");
}

/** These kinds are not part of the conversation, and may fall inside a response. */
const BOOKKEEPING = ["title", "hook", "subagent"];

/** Gives each response as an array, and every other item of the conversation alone. */
export function* groupResponses(items: Iterable<ThreadItem>): Iterable<ThreadItem | ThreadItem[]> {
  let earlier: ResponsePart | undefined;
  let part: ResponsePart | undefined;
  function* endPart(): Iterable<ThreadItem[]> {
    if (earlier && part && continues(earlier, part)) earlier.items.push(...part.items);
    else {
      if (earlier) yield earlier.items;
      earlier = part;
    }
    part = undefined;
  }
  function* flush(): Iterable<ThreadItem[]> {
    yield* endPart();
    yield* endPart();
  }
  for (const item of items) {
    if (isFromModel(item)) {
      if (part && endsBefore(part, item)) yield* endPart();
      part ??= { items: [] };
      part.items.push(item);
      if (item.event.kind === "usage") part.usage ??= item.event;
      part.answeredAt ??= item.parts.find(({ kind }) => kind === "tool_result")?.id;
    } else if (!BOOKKEEPING.includes(item.event.kind)) {
      yield* flush();
      yield item;
    }
  }
  yield* flush();
}
