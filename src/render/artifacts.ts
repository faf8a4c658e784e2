/** The five files of a capture: which of them are wanted, what is in each, and writing them all or none. */

import { badInput } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { writeFiles } from "../files/write.ts";
import type { Output } from "../outputs/rule.ts";
import { fileStem, signText, stemOutputs } from "../outputs/stems.ts";
import type { Frame, Size } from "../screen/frame.ts";
import { frameJsonText } from "../screen/frame-json.ts";
import { screenText } from "../screen/text.ts";
import { findFont } from "./fonts/user-font.ts";
import { checkLook } from "./geometry.ts";
import { checkLookRanges, type PictureStyle } from "./look.ts";
import { renderPng } from "./png.ts";
import { renderSvg } from "./svg.ts";

export interface Capture {
  frame: Frame;
  /** The raw output that drew the frame. */
  output: Uint8Array;
}

type Renderer = (capture: Capture, look: PictureStyle) => string | Uint8Array | Promise<Uint8Array>;

export const RENDERERS = {
  svg: ({ frame }, look) => renderSvg(frame, look),
  png: ({ frame }, look) => renderPng(frame, look),
  json: ({ frame }, look) => frameJsonText(look.hideCursor ? { ...frame, cursor: null } : frame, look.theme),
  txt: ({ frame }) => screenText(frame.lines),
  ansi: ({ output }) => output,
} satisfies Record<string, Renderer>;

export type Format = keyof typeof RENDERERS;

export const FORMATS = Object.keys(RENDERERS) as Format[];

/** The path of each wanted file. */
export type ArtifactPaths = Partial<Record<Format, string>>;

export function parseFormat(name: string): Format {
  const format = FORMATS.find((known) => known === name.trim().toLowerCase());
  if (format) return format;
  const hint = `${didYouMean(name, FORMATS)}The formats are ${FORMATS.join(", ")}.`;
  throw badInput("usage", `Unknown format ${JSON.stringify(name)}.`, hint);
}

const namedFormat = (stem: string) => FORMATS.find((format) => stem.toLowerCase().endsWith(`.${format}`));

/** A stem that ends in a format's extension is that one file. */
export function artifactPaths(stem: string, formats: readonly Format[] = FORMATS): ArtifactPaths {
  const named = namedFormat(stem);
  if (named && formats.includes(named)) return { [named]: stem };
  if (named || stem === "" || stem === "-" || formats.length === 0) {
    const message = named ? `${stem} is a ${named} file, but that format is left out.` : "There is no file to write.";
    throw badInput("usage", message, "Give a name and at least one format that agree.");
  }
  return Object.fromEntries(formats.map((format) => [format, `${fileStem(stem, "capture")}.${format}`]));
}

/** The same files, as the rule for outputs needs them. */
export function artifactOutputs(stem: string, formats?: readonly Format[]): Output[] {
  const paths = artifactPaths(stem, formats);
  return namedFormat(stem) ? [{ path: stem }] : stemOutputs(paths);
}

/** Refuses a look that these formats could not be drawn in, for a screen of any of these sizes. */
export function checkRenderable(formats: readonly Format[], sizes: readonly Size[], look: PictureStyle): void {
  checkLookRanges(look);
  if (formats.includes("png")) for (const size of sizes) checkLook(size, look);
  findFont(look.fontFamily);
}

export async function writeArtifacts(paths: ArtifactPaths, capture: Capture, look: PictureStyle, signal?: AbortSignal) {
  // The PNG goes first, so that other threads compress it while the rest are made.
  const wanted = (Object.entries(paths) as [Format, string][]).sort(
    ([a], [b]) => Number(b === "png") - Number(a === "png"),
  );
  const files = await Promise.all(
    wanted.map(async ([format, path]) => ({ path, data: await RENDERERS[format](capture, look) })),
  );
  signal?.throwIfAborted();
  writeFiles(files);
  if (files.length === 1 && paths.txt !== undefined) signText(paths.txt);
}
