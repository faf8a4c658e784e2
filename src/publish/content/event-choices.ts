/** Finds the choice that applies to each event of a session. */

import { hash } from "node:crypto";
import { compareIds, filePrefixOf } from "../../trace/order.ts";
import type { TraceEvent } from "../../trace/schema.ts";
import type { Choices, EventChoice } from "./choices.ts";
import { isTerminalId, originalId } from "./event-ids.ts";
import { mayBeRetold } from "./retellings.ts";

type EventKey = Pick<EventChoice, "id" | "time">;

export const keyOf = ({ id, time }: EventKey) => `${originalId(id)} ${time}`;

export const eventDigest = (event: TraceEvent) => hash("sha256", JSON.stringify({ ...event, id: "" }), "base64url");

export class EventChoices {
  /** The user has deleted an event that a title or a summary could retell. */
  hasRetoldDeletion = false;
  readonly #choices: Choices;
  readonly #omittedIds: Set<string>;
  readonly #byKey: Map<string, EventChoice>;
  readonly #byDigest: Map<string | undefined, EventChoice>;
  /** Only an event with one of these times can have a choice, so the others need no digest. */
  readonly #times: Set<string | undefined>;
  /** The choices whose events have been seen. */
  readonly #used = new Set<EventChoice>();

  constructor(choices: Choices) {
    this.#choices = choices;
    this.#omittedIds = new Set(choices.omittedIds);
    this.#byKey = new Map(choices.events.map((choice) => [keyOf(choice), choice]));
    this.#byDigest = new Map(choices.events.map((choice) => [choice.digest, choice]));
    this.#times = new Set(choices.events.map(({ time }) => time));
  }

  /** Call it with each unredacted event, so that a choice follows an event that has moved to another id. */
  observe(event: TraceEvent): void {
    if (!this.#times.has(event.time) || isTerminalId(event.id)) return;
    const digest = eventDigest(event);
    const byKey = this.#byKey.get(keyOf(event));
    const choice = byKey?.digest === digest ? byKey : (this.#byDigest.get(digest) ?? byKey);
    if (!choice) return;
    this.#byKey.set(keyOf(event), choice);
    this.#used.add(choice);
    this.hasRetoldDeletion ||= !choice.edit && mayBeRetold(event);
  }

  choiceFor(event: EventKey): EventChoice | undefined {
    return this.#byKey.get(keyOf(event));
  }

  /** The event, its edited form, or undefined if deleted. An edited terminal comes whole from `replacementsLeft`. */
  apply(event: TraceEvent): TraceEvent | undefined {
    const { id } = event;
    if (isTerminalId(id))
      return this.#choices.noTerminals || this.#omittedIds.has(filePrefixOf(id)) ? undefined : event;
    if (this.#omittedIds.has(originalId(id))) return undefined;
    const choice = this.choiceFor(event);
    if (!choice) return event;
    this.#used.add(choice);
    return choice.edit && { ...choice.edit.replacement, id };
  }

  /** The replacements that stand for no event seen so far: edited terminals, and events that the user added. */
  replacementsLeft(): TraceEvent[] {
    const { events, noTerminals } = this.#choices;
    const left = events.filter((choice) => !this.#used.has(choice) && !(noTerminals && isTerminalId(choice.id)));
    return left.flatMap(({ edit }) => edit?.replacement ?? []).sort((a, b) => compareIds(a.id, b.id));
  }
}
