/** Adds and removes trec's entries under `hooks`: each event has a list of groups, each group a list of handlers. */

import { isObject } from "../../base/json.ts";
import type { Installer } from "./installer.ts";
import type { JsonDocument } from "./json-document.ts";
import { hookCommand, runsTrec } from "./shell-text.ts";

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const isEmpty = (value: unknown) => Object.keys(value as object).length === 0;

/** Placeholders for removed entries, which keep later hooks at the positions where the user approved them. */
const EMPTY_GROUP = '{"hooks":[]}';
const IDLE_HANDLER = '{"type":"command","command":"cat >/dev/null"}';
const isEmptyGroup = (group: unknown) => JSON.stringify(group) === EMPTY_GROUP;

/** The handlers that run `trec spool`, whether `init` or the user wrote them. */
export function spoolHooks(settings: JsonDocument) {
  const entries = Object.entries(settings.get("hooks") ?? {}).flatMap(([event, groups]) =>
    listOf(groups).flatMap((value, group) =>
      listOf(isObject(value) && value.hooks).map((inner, handler) => {
        return { event, group, handler, command: isObject(inner) && inner.command };
      }),
    ),
  );
  return entries.filter(({ command }) => runsTrec(command, "spool"));
}

export function missingEvents(settings: JsonDocument, { events }: Installer): string[] {
  const recorded = new Set(spoolHooks(settings).map(({ event }) => event));
  return events.filter((event) => !recorded.has(event));
}

/** Never moves or rewrites an entry that is there. */
export function addHooks(settings: JsonDocument, installer: Installer): void {
  for (const event of missingEvents(settings, installer)) {
    const handler = {
      type: "command",
      command: hookCommand(installer.name, event),
      timeout: installer.timeoutS(event),
    };
    if (settings.get("hooks") === undefined) settings.append([], {}, "hooks");
    if (settings.get("hooks", event) === undefined) settings.append(["hooks"], [], event);
    const vacant = installer.approvesByPosition ? listOf(settings.get("hooks", event)).findIndex(isEmptyGroup) : -1;
    if (vacant >= 0) settings.append(["hooks", event, vacant, "hooks"], handler);
    else settings.append(["hooks", event], { hooks: [handler] });
  }
}

/** Removes only the commands that `init` writes. Returns whether a placeholder was left. */
export function removeHooks(settings: JsonDocument, { name, approvesByPosition }: Installer): boolean {
  let leftPlaceholder = false;
  const ours = spoolHooks(settings).filter(({ event, command }) => command === hookCommand(name, event));
  for (const { event, group, handler } of ours.reverse()) {
    const groups = ["hooks", event];
    const handlers = [...groups, group, "hooks"];
    const count = (path: (string | number)[]) => listOf(settings.get(...path)).length;

    if (approvesByPosition && handler < count(handlers) - 1) {
      settings.replaceLiteral([...handlers, handler], IDLE_HANDLER);
      leftPlaceholder = true;
      continue;
    }
    settings.remove([...handlers, handler]);
    if (count(handlers) > 0) continue;
    if (approvesByPosition && group < count(groups) - 1) {
      leftPlaceholder = true;
      continue;
    }
    settings.remove([...groups, group]);
    if (count(groups) === 0) settings.remove(groups);
    if (isEmpty(settings.get("hooks"))) settings.remove(["hooks"]);
  }
  return leftPlaceholder;
}

/** The events that have a group with no list of handlers, which can make a harness ignore the whole file. */
export function malformedEvents(settings: JsonDocument): string[] {
  return Object.entries(settings.get("hooks") ?? {})
    .filter(([, groups]) => listOf(groups).some((group) => !isObject(group) || !Array.isArray(group.hooks)))
    .map(([event]) => event);
}
