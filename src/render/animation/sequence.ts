/** An animation as numbered PNGs in a folder, with an index of their times. They are moved there once all are made. */

import * as fs from "node:fs";
import { join } from "node:path";
import { newDraftPath } from "../../files/drafts.ts";
import { fileError } from "../../files/errors.ts";
import { listFolder, makeFolder } from "../../files/folders.ts";
import { checkReplacing } from "../../files/write.ts";
import type { Output } from "../../outputs/rule.ts";
import { jsonFields } from "../../outputs/stems.ts";
import { fieldsOf } from "../../recording/header.ts";
import { renderPng } from "../png.ts";
import type { Animation } from "./animation.ts";

const INDEX = "frames.json";
const FRAME_NAME = /^frame-\d{6,}\.png$/;

const frameName = (number: number) => `frame-${String(number).padStart(6, "0")}.png`;

/** The names of an earlier export's files in `folder`, its index included. */
function earlierFiles(folder: string): Set<string> {
  const { version, durationMs, frames } = jsonFields(join(folder, INDEX));
  if (version !== 1 || typeof durationMs !== "number" || !Array.isArray(frames)) return new Set();
  const names = frames.map((frame) => String(fieldsOf(frame).file));
  return new Set([INDEX, ...names.filter((name) => FRAME_NAME.test(name))]);
}

/** The folder, and each file in it that an export may replace or remove. */
export function sequenceOutputs(folder: string): Output[] {
  const earlier = earlierFiles(folder);
  const present = listFolder(folder).flatMap(({ name }) => (FRAME_NAME.test(name) ? name : []));
  const foreign = { reason: "is not from an earlier export", remedy: "Choose another folder", code: "folder_in_use" };
  const files = [...new Set([INDEX, frameName(1), ...present])].map((name) => ({
    path: join(folder, name),
    objection: () => (earlier.has(name) ? undefined : foreign),
  }));
  return [{ path: folder }, ...files];
}

async function writeDrafts({ frames, look, fps, constantRate }: Animation, folder: string): Promise<string[]> {
  const index: { file: string; timeMs: number }[] = [];
  let durationMs = 0;
  for await (const { frame, timeMs, endMs } of frames) {
    const png = await renderPng(frame, look);
    do {
      const file = frameName(index.length + 1);
      index.push({ file, timeMs: Math.round(constantRate ? (index.length * 1000) / fps : timeMs) });
      await fs.promises.writeFile(join(folder, file), png);
    } while (constantRate && index.length < Math.round((endMs * fps) / 1000));
    durationMs = Math.round(endMs);
  }
  fs.writeFileSync(join(folder, INDEX), `${JSON.stringify({ version: 1, durationMs, frames: index }, null, 2)}\n`);
  return [INDEX, ...index.map(({ file }) => file)];
}

/** One file for each screen or, at a constant rate, for each tick. */
export async function writeSequence(animation: Animation, folder: string): Promise<void> {
  let drafts: string | undefined;
  try {
    makeFolder(folder);
    drafts = newDraftPath(folder, "frames");
    fs.mkdirSync(drafts, 0o700);
    const names = await writeDrafts(animation, drafts);
    checkReplacing(names.map((name) => join(folder, name)));
    // A longer export's last frames would otherwise trail the new ones.
    for (const name of earlierFiles(folder)) fs.rmSync(join(folder, name), { force: true });
    for (const name of names) fs.renameSync(join(drafts, name), join(folder, name));
  } catch (error) {
    throw fileError(error, "write", folder);
  } finally {
    if (drafts) fs.rmSync(drafts, { recursive: true, force: true });
  }
}
