/** The files that a tape's `Output` and `Screenshot` commands write. */

import { extname } from "node:path";
import { badInput } from "../base/errors.ts";
import { writeFile } from "../files/write.ts";
import type { Output } from "../outputs/rule.ts";
import { sequenceOutputs } from "../render/animation/sequence.ts";
import type { PictureStyle } from "../render/look.ts";
import type { Demo } from "../tape/demo/play-demo.ts";
import type { Tape } from "../tape/language/tape.ts";
import { TEXT_EXTENSIONS } from "../tape/language/text-outputs.ts";
import { ANIMATED_SVG, FORMATS, writeFrames, writeStill } from "./export-formats.ts";
import type { ExportJob } from "./export-job.ts";

const SEPARATOR = "─".repeat(80);

const extensionOf = (path: string) => extname(path).toLowerCase();
const isFolder = (path: string) => path.endsWith("/") || extname(path) === "";
const screenshotsOf = ({ commands }: Tape) =>
  commands.flatMap((command) => (command.kind === "screenshot" ? [command.path] : []));

/** `given` takes the place of the tape's own. A tape that names no file at all writes `out.gif`, as in VHS. */
export function outputPaths(tape: Tape, given: readonly string[]): string[] {
  if (given.length > 0) return [...given];
  return tape.outputs.length + screenshotsOf(tape).length > 0 ? [...new Set(tape.outputs)] : ["out.gif"];
}

function checkExtension(path: string, known: readonly string[]): void {
  if (known.includes(extensionOf(path))) return;
  throw badInput("bad_tape", `Cannot tell a format from the name ${path}.`, `End it with ${known.join(", ")}.`);
}

export const checkScreenshotName = (path: string) => checkExtension(path, [".png", ".svg"]);

export function checkOutputName(path: string): void {
  if (!isFolder(path)) checkExtension(path, [...new Set([...Object.keys(FORMATS), ...TEXT_EXTENSIONS])]);
}

/** For the rule on which files may be replaced. */
export function tapeFiles(tape: Tape, paths: readonly string[]): Output[] {
  const outputs = paths.flatMap((path): Output[] =>
    isFolder(path) ? sequenceOutputs(path) : [{ path, recording: FORMATS[extensionOf(path)]?.recording }],
  );
  return [...outputs, ...[...new Set(screenshotsOf(tape))].map((path) => ({ path }))];
}

type SharedJob = Pick<ExportJob, "interruption" | "notice"> & { look: PictureStyle; noRedact: boolean };

export async function writeDemo(
  { settings }: Tape,
  demo: Demo,
  paths: readonly string[],
  shared: SharedJob,
): Promise<string[]> {
  const flags = {
    fps: settings.Framerate,
    holdMs: 0,
    showKeys: false,
    castVersion: "2",
    noRedact: shared.noRedact,
  } as const;
  const job: ExportJob = {
    ...shared,
    flags,
    recording: demo.recording,
    uncut: demo.uncut,
    retiming: { speed: settings.PlaybackSpeed },
    atMs: undefined,
    effects: { blinks: settings.CursorBlink, loopShare: settings.LoopOffset / 100 },
  };
  for (const path of paths) {
    const extension = extensionOf(path);
    if (isFolder(path)) await writeFrames(job, path);
    else if (TEXT_EXTENSIONS.includes(extension))
      writeFile(path, demo.texts.map((rows) => `${rows.join("\n")}\n${SEPARATOR}\n`).join(""));
    else await (extension === ".svg" ? ANIMATED_SVG : FORMATS[extension])?.write(job, path);
  }
  for (const { path, frame } of demo.screenshots)
    await writeStill(job, frame, extensionOf(path) === ".svg" ? "svg" : "png", path);
  return [...new Set([...paths, ...demo.screenshots.map(({ path }) => path)])];
}
