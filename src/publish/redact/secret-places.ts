/**
 * `shares/<session>/secret-places.json`: where the session has secrets that only this machine's variables gave away. It
 * holds offsets and digests, and none of the text.
 */

import * as z from "zod/mini";
import { makeShareFolder, shareFile } from "../../agents/spool/paths.ts";
import { badInput } from "../../base/errors.ts";
import { readJsonObject } from "../../files/read.ts";
import { writeFile } from "../../files/write.ts";
import { withLock } from "../../home/lock.ts";
import type { GivenPlace } from "../../redact/given-places.ts";

const VERSION = 1;
const PLACE = z.object({ length: z.int(), digest: z.string(), start: z.int(), end: z.int(), rule: z.string() });
const SHAPE = z.object({ version: z.literal(VERSION), places: z.array(PLACE) });

const pathOf = (sessionId: string) => shareFile(sessionId, "secret-places.json");

export function readSecretPlaces(sessionId: string): GivenPlace[] {
  const path = pathOf(sessionId);
  const value = readJsonObject(path);
  const places = value ? SHAPE.safeParse(value).data?.places : [];
  if (places) return places;
  const hint = "Upgrade trec, or restore the file. If you delete it, read the preview before you share the session.";
  throw badInput("bad_json", `${path} is damaged or from a newer trec, and it says what to hide.`, hint);
}

export function addSecretPlace(sessionId: string, place: GivenPlace): void {
  const path = pathOf(sessionId);
  makeShareFolder(sessionId);
  withLock(path, () => {
    const places = [...readSecretPlaces(sessionId), place];
    writeFile(path, `${JSON.stringify({ version: VERSION, places })}\n`, 0o600);
  });
}
