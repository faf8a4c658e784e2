/** Gathers all that the user has taken out of a session, and gives the content to share. */

import {
  type ChoicesChange,
  readChoices,
  resetChoices,
  union,
  updateChoices,
  withOmissions,
  withPatterns,
} from "../publish/content/choices.ts";
import type { ShareContent } from "../publish/content/content.ts";
import { isSavedTraceEdited, isSavedTraceFrom020, savedTracePath } from "../publish/content/earlier-trace.ts";
import { findEarlierEdits } from "../publish/content/edited-trace.ts";
import { isTerminalId } from "../publish/content/event-ids.ts";
import { type NewChoices, NO_NEW_CHOICES, withNewChoices } from "../publish/content/new-choices.ts";
import type { TraceRedaction } from "../publish/redact/events.ts";
import { filePrefixOf } from "../trace/order.ts";
import type { ShareHistory } from "./hosted.ts";
import { openSessionOf, type ShareSource, traceFileSource } from "./source.ts";

export interface PrepareOptions extends ShareHistory {
  settings: TraceRedaction;
  added?: NewChoices;
  /** Forget what was taken out before. */
  reset?: boolean;
}

export interface PreparedShare {
  content: ShareContent;
  /** The user has just taken something out, or put it back. */
  hasNewChoices: boolean;
  /** Stores all the choices in one write, so that an uploader never sees a part. */
  storeChoices(): void;
}

/** Reads all of `source`, and changes nothing on the disk. */
export function prepareContent(source: ShareSource, prepare: PrepareOptions): PreparedShare {
  const { settings, earlier, server, added = NO_NEW_CHOICES, reset = false } = prepare;
  const { sessionId } = source;
  const stored = reset ? resetChoices() : readChoices(sessionId);
  const options = { choices: stored, settings, earlier };
  const changes: ChoicesChange[] = [];
  function add(change: ChoicesChange | undefined): void {
    if (!change) return;
    changes.push(change);
    options.choices = change(options.choices);
  }

  add((choices) => withPatterns(withNewChoices(choices, added), settings));
  const isEditedInPlace = !reset && isSavedTraceEdited(sessionId) && !isSavedTraceFrom020(sessionId);
  if (!stored.hasSeenServer) {
    // Screens move between a terminal's events, so only the removal of a whole terminal can be a user's choice.
    const removedIds = (server?.removedIds ?? []).filter((id) => !isTerminalId(id) || id === filePrefixOf(id));
    add((choices) => ({
      ...choices,
      omittedIds: union(choices.omittedIds, removedIds),
      hasSeenServer: choices.hasSeenServer || server !== undefined,
    }));
    const mayHoldEdits = source.kind === "trace" && (server?.hasShare || isSavedTraceFrom020(sessionId));
    if (earlier && mayHoldEdits) add(findEarlierEdits(earlier, openSessionOf(earlier.header), options));
  }
  if (isEditedInPlace) add(traceFileSource(savedTracePath(sessionId)).read(options).addEdits);
  const { content, addEdits } = source.read({ ...options, omit: added.omit });
  add(addEdits);
  add((choices) => withOmissions(choices, content.choices.omissions));

  const applyAll: ChoicesChange = (choices) => changes.reduce((changed, change) => change(changed), choices);
  const hasNewChoices =
    reset || JSON.stringify({ ...options.choices, hasSeenServer: stored.hasSeenServer }) !== JSON.stringify(stored);
  return { content, hasNewChoices, storeChoices: () => updateChoices(sessionId, applyAll, { reset }) };
}
