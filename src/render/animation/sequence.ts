/** A film as numbered PNGs in a folder, with an index of their times. Nothing shows there until all are made. */

import * as fs from "node:fs";
import { join } from "node:path";
import { badInput } from "../../base/errors.ts";
import { fileError } from "../../files/errors.ts";
import { makeFolder } from "../../files/folders.ts";
import { fieldsOf, parseJson } from "../../recording/header.ts";
import { renderPng } from "../png.ts";
import type { Film } from "./film.ts";

const INDEX = "frames.json";
const FRAME_NAME = /^frame-\d{6,}\.png$/;

/** The files that an index names, itself included. None if it is not trec's. */
function indexed(path: string): Set<unknown> {
  const { version, durationMs, frames } = fieldsOf(parseJson(fs.readFileSync(path)));
  const isOurs = version === 1 && typeof durationMs === "number" && Array.isArray(frames);
  return new Set(isOurs ? [INDEX, ...frames.map((frame) => fieldsOf(frame).file)] : []);
}

/** Those of an earlier export, which would otherwise trail the new ones. Anyone else's with such a name is refused. */
function oldFiles(folder: string): string[] {
  const names = fs.readdirSync(folder).filter((name) => name === INDEX || FRAME_NAME.test(name));
  const ours = names.includes(INDEX) ? indexed(join(folder, INDEX)) : new Set();
  const foreign = names.find((name) => !ours.has(name));
  if (foreign === undefined) return names;
  const message = `${folder} holds ${foreign}, which is not from an earlier export.`;
  throw badInput("folder_in_use", message, "Give --frames another folder.");
}

async function writeDrafts({ shots, look, fps, constantRate }: Film, folder: string): Promise<string[]> {
  const frames: { file: string; timeMs: number }[] = [];
  let durationMs = 0;
  for await (const { frame, timeMs, endMs } of shots) {
    const png = await renderPng(frame, look);
    do {
      const file = `frame-${String(frames.length + 1).padStart(6, "0")}.png`;
      frames.push({ file, timeMs: Math.round(constantRate ? (frames.length * 1000) / fps : timeMs) });
      await fs.promises.writeFile(join(folder, file), png);
    } while (constantRate && frames.length < Math.round((endMs * fps) / 1000));
    durationMs = Math.round(endMs);
  }
  fs.writeFileSync(join(folder, INDEX), `${JSON.stringify({ version: 1, durationMs, frames }, null, 2)}\n`);
  return [INDEX, ...frames.map(({ file }) => file)];
}

/** One file for each screen or, at a constant rate, for each tick. */
export async function writeSequence(film: Film, folder: string): Promise<void> {
  let drafts: string | undefined;
  try {
    makeFolder(folder);
    const old = oldFiles(folder);
    drafts = fs.mkdtempSync(join(folder, ".frames-"));
    const names = await writeDrafts(film, drafts);
    for (const name of old) fs.rmSync(join(folder, name));
    for (const name of names) fs.renameSync(join(drafts, name), join(folder, name));
  } catch (error) {
    throw fileError(error, "write", folder);
  } finally {
    if (drafts) fs.rmSync(drafts, { recursive: true });
  }
}
