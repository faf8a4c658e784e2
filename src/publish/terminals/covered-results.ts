/**
 * `shares/<session>/covered-results.json`: where a session's tool results quote text that its terminals hide. Only the
 * terminals can tell that, so `prune` writes it down before it deletes them. It holds offsets, and none of the text.
 */

import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { makeShareFolder, shareFile } from "../../agents/spool/paths.ts";
import { terminalUsage } from "../../agents/terminals/store.ts";
import { badInput } from "../../base/errors.ts";
import { readJsonObject } from "../../files/read.ts";
import { writeFile } from "../../files/write.ts";
import type { SecretMatch } from "../../redact/rule.ts";

const VERSION = 1;
const MATCH = z.object({ start: z.int(), end: z.int(), rule: z.string() });
const RESULT = z.object({ callId: z.string(), digest: z.string(), matches: z.array(MATCH) });
const SHAPE = z.object({ version: z.literal(VERSION), results: z.array(RESULT) });

type CoveredResult = z.infer<typeof RESULT>;

const pathOf = (sessionId: string) => shareFile(sessionId, "covered-results.json");
const digestOf = (output: string) => hash("sha256", output, "base64url");

/** Whether the session has terminals, or had some that hid part of a result. */
export const hadTerminals = (sessionId: string) => terminalUsage(sessionId).count > 0 || existsSync(pathOf(sessionId));

export class CoveredResults {
  readonly #sessionId: string;
  readonly #byCall = new Map<string, CoveredResult[]>();

  constructor(sessionId: string) {
    this.#sessionId = sessionId;
    const path = pathOf(sessionId);
    const value = readJsonObject(path);
    if (!value) return;
    const stored = SHAPE.safeParse(value).data;
    if (!stored) {
      const hint =
        "Upgrade trec, or restore the file. If you delete it, read the preview before you share the session.";
      throw badInput("bad_json", `${path} is damaged or from a newer trec, and it says what to hide.`, hint);
    }
    for (const result of stored.results) this.#put(result);
  }

  /** What to hide in a call's result. One that has changed since is hidden whole, unless it is already redacted. */
  find(callId: string, output: string): SecretMatch[] {
    const results = this.#byCall.get(callId);
    if (!results) return [];
    const digest = digestOf(output);
    const same = results.find((result) => result.digest === digest);
    if (same) return same.matches;
    return output.includes("[REDACTED:") ? [] : [{ start: 0, end: output.length, rule: "secret" }];
  }

  add(callId: string, output: string, matches: SecretMatch[]): void {
    // A match holds the secret too, which must not be stored.
    const ranges = matches.map(({ start, end, rule }) => ({ start, end, rule }));
    if (ranges.length > 0) this.#put({ callId, digest: digestOf(output), matches: ranges });
  }

  save(): void {
    const results = [...this.#byCall.values()].flat();
    if (results.length === 0) return;
    makeShareFolder(this.#sessionId);
    writeFile(pathOf(this.#sessionId), `${JSON.stringify({ version: VERSION, results })}\n`, 0o600);
  }

  #put(result: CoveredResult): void {
    const others = (this.#byCall.get(result.callId) ?? []).filter(({ digest }) => digest !== result.digest);
    this.#byCall.set(result.callId, [...others, result]);
  }
}
