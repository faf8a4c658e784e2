/** Gathers this machine's settings for redaction, and scans a trace with them. */

import { homedir, hostname, userInfo } from "node:os";
import { orUndefined } from "../../base/or-undefined.ts";
import { listFolder } from "../../files/folders.ts";
import { readConfig } from "../../home/config.ts";
import { homePath } from "../../home/paths.ts";
import type { TraceStream } from "../../trace/schema.ts";
import { isTerminalEvent } from "../../trace/terminal-events.ts";
import { hadTerminals } from "../terminals/covered-results.ts";
import { type TerminalSource, Terminals } from "../terminals/terminals.ts";
import { Backlog } from "./backlog.ts";
import { type TraceRedaction, TraceRedactor } from "./events.ts";
import { readMarkKey } from "./mark-key.ts";
import { localProject } from "./project.ts";
import { addSecretPlace, readSecretPlaces } from "./secret-places.ts";

/** The terminals to add to a trace. `none` also takes out those that it has. */
type TerminalChoice = TerminalSource | "none" | undefined;

/** The user's settings, names and environment. `givenToken` and the tokens in `config.toml` are secrets. */
export function localRedaction(givenToken?: string): TraceRedaction {
  const { redaction, deviceToken, tokens } = readConfig();
  const secrets = [givenToken, deviceToken, process.env.TREC_TOKEN, ...tokens.values()].filter(
    (token) => token !== undefined,
  );
  // A container may run as an id that has no account.
  const userNames = orUndefined(() => [userInfo().username]);
  return {
    ...redaction,
    secrets,
    variables: Object.entries(process.env),
    project: localProject,
    placesOf: (sessionId) => ({ earlier: readSecretPlaces(sessionId) }),
    shareIds: publishedIds(),
    homes: [homedir()],
    userNames,
    hostNames: [hostname()],
    markKey: readMarkKey,
  };
}

/** The same for a share, which also stores where the secrets of those variables and tokens stand. */
export function shareRedaction(givenToken?: string): TraceRedaction {
  const placesOf: TraceRedaction["placesOf"] = (sessionId) => ({
    earlier: readSecretPlaces(sessionId),
    add: (place) => addSecretPlace(sessionId, place),
  });
  return { ...localRedaction(givenToken), placesOf };
}

/** The ids of shares made on this device. They are read from the receipts' file names, so a damaged one counts too. */
function publishedIds(): string[] {
  return listFolder(homePath("published")).flatMap(({ name }) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
}

/**
 * The first step of redaction: reads the whole of `trace` into `backlog`, and learns its secrets. One that is found in
 * the last event must be hidden in the first too. Memory is bounded.
 */
export function scanTrace(
  trace: TraceStream,
  options: TraceRedaction,
  choice: TerminalChoice,
  backlog = new Backlog(),
) {
  const added = choice === "none" ? undefined : choice;
  // Terminals that are not added still tell what is secret in the screens that the trace quotes.
  const source = added ?? (hadTerminals(trace.header.sessionId) ? "session" : undefined);
  const known = source && new Terminals(trace.header, options, source);
  const terminals = added && known;
  const redactor = known?.redactor ?? new TraceRedactor(trace.header, options);
  try {
    for (const event of trace.events)
      if (choice !== "none" || !isTerminalEvent(event)) backlog.add(redactor.scan(event));
    known?.read();
  } catch (error) {
    backlog.close();
    throw error;
  }
  return { redactor, backlog, terminals, recorded: known };
}
