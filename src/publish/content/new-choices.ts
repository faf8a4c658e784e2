/** What one `share` or `render` adds to a session's choices, by its flags or on the review page. */

import { badInput } from "../../base/errors.ts";
import { type Choices, union } from "./choices.ts";
import { type OmitRequest, parsePromptRanges } from "./omissions/request.ts";

export interface NewChoices extends Pick<Choices, "noTerminals" | "hidden" | "restored"> {
  omit: OmitRequest;
}

export const NO_NEW_CHOICES: NewChoices = {
  noTerminals: false,
  hidden: [],
  restored: [],
  omit: { prompts: [], events: [] },
};

export function parseChoiceFlags(flags: {
  omit: string[];
  omitEvent: string[];
  hide: string[];
  noTerminals: boolean;
}): NewChoices {
  if (flags.hide.some((text) => text.trim() === "")) {
    throw badInput(
      "usage",
      "--hide needs a text that is not blank.",
      "If you gave a shell variable, check that it is set.",
    );
  }
  // An id is often copied with the link that it ends.
  const events = flags.omitEvent.map((id) => ({ id: id.replace(/^.*#/, ""), scope: "event" as const }));
  const omit = { prompts: parsePromptRanges(flags.omit), events };
  return { noTerminals: flags.noTerminals, hidden: flags.hide, restored: [], omit };
}

export const hasAny = ({ noTerminals, hidden, restored, omit }: NewChoices) =>
  noTerminals || [hidden, restored, omit.prompts, omit.events].some(({ length }) => length > 0);

/** Adds all but the omissions, which can be named only once the session has been read. */
export function withNewChoices(choices: Choices, { noTerminals, hidden, restored }: NewChoices): Choices {
  return {
    ...choices,
    noTerminals: choices.noTerminals || noTerminals,
    hidden: union(choices.hidden, hidden),
    restored: union(choices.restored, restored),
  };
}
