/** Gathers all that the user has taken out of a session, stores it, and gives the content to share. */

import {
  type ChoicesChange,
  readChoices,
  resetChoices,
  union,
  updateChoices,
  withPatterns,
} from "../publish/content/choices.ts";
import { isSavedTraceEdited, isSavedTraceFrom020, savedTracePath } from "../publish/content/earlier-trace.ts";
import { findEarlierEdits } from "../publish/content/edited-trace.ts";
import { isTerminalId } from "../publish/content/event-ids.ts";
import type { RedactorOptions } from "../redact/redactor.ts";
import { filePrefixOf } from "../trace/order.ts";
import type { ShareHistory } from "./hosted.ts";
import { openSessionOf, type ShareSource, traceFileSource } from "./source.ts";

interface PrepareOptions extends ShareHistory {
  settings: RedactorOptions;
  noTerminals?: boolean;
  /** Forget what was taken out before. */
  reset?: boolean;
}

/** The choices are stored in one write, after all has been read. So a failure stores none, and an uploader never sees a part. */
export function prepareContent(source: ShareSource, prepare: PrepareOptions) {
  const { settings, earlier, server, noTerminals = false, reset = false } = prepare;
  const { sessionId } = source;
  const stored = reset ? resetChoices() : readChoices(sessionId);
  const options = { choices: stored, settings, earlier };
  const changes: ChoicesChange[] = [];
  function add(change: ChoicesChange | undefined): void {
    if (!change) return;
    changes.push(change);
    options.choices = change(options.choices);
  }

  add((choices) => withPatterns({ ...choices, noTerminals: choices.noTerminals || noTerminals }, settings));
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
  const { content, addEdits } = source.read(options);
  add(addEdits);

  updateChoices(sessionId, (choices) => changes.reduce((changed, change) => change(changed), choices), { reset });
  const hasNewChoices =
    reset || JSON.stringify({ ...options.choices, hasSeenServer: stored.hasSeenServer }) !== JSON.stringify(stored);
  return { ...content, hasNewChoices };
}
