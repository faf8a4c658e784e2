/** Writes a folder of captures as one page, which browser/gallery/ draws. */

import { readFileSync } from "node:fs";
import { extname, join, posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { badInput, TrecError } from "../base/errors.ts";
import { onFile } from "../files/errors.ts";
import { readText } from "../files/read.ts";
import type { DraftFile } from "../files/write.ts";
import { publicLine } from "../screen/public-line.ts";
import { screenText } from "../screen/text.ts";
import { DEFAULT_THEME, withOverrides } from "../screen/theme.ts";
import { byName, filesUnder, readFrame, statOf } from "./captures.ts";
import { type StillsPage, stillsPage } from "./clip-html.ts";
import type { GalleryItem, OmittedFile, PageAbout } from "./stills-data.ts";

/** A picture is only ever the source of an `<img>`, where an SVG can run no script and load nothing. */
const PICTURES: Record<string, { type: string; start: RegExp }> = {
  ".png": { type: "image/png", start: /^\x89PNG/ },
  ".svg": { type: "image/svg+xml", start: /<svg[\s>]/ },
  ".gif": { type: "image/gif", start: /^GIF8/ },
};

/** In order of preference. A frame is the smallest, and stays sharp at any size. */
const SOURCES = [".json", ...Object.keys(PICTURES)];
const MAX_PICTURE_BYTES = 32 * 1024 * 1024;

/** Groups files by stem (the path without its extension), and sorts the stems by folder and name. */
function stemsUnder(folder: string): [string, Map<string, string>][] {
  const stems = new Map<string, Map<string, string>>();
  for (const name of filesUnder(folder)) {
    const extension = extname(name).toLowerCase();
    if (![...SOURCES, ".txt", ".ansi"].includes(extension)) continue;
    const stem = name.slice(0, -extension.length);
    stems.set(stem, (stems.get(stem) ?? new Map()).set(extension, name));
  }
  const folderOf = (stem: string) => (stem.includes("/") ? posix.dirname(stem) : "");
  return [...stems].sort(([a], [b]) => byName(folderOf(a), folderOf(b)) || byName(a, b));
}

function pictureUrl(path: string, { type, start }: (typeof PICTURES)[string]): string {
  const refuse = (fault: string) => badInput("bad_picture", `${path} is ${fault}.`, "Capture the screen again.");
  if (statOf(path).size > MAX_PICTURE_BYTES) throw refuse("larger than 32 MiB");
  const bytes = onFile("read", path, () => readFileSync(path));
  if (!start.test(bytes.toString("latin1", 0, 4096))) throw refuse("not the picture that its name says");
  return `data:${type};base64,${bytes.toString("base64")}`;
}

function contentOf(path: string, textPath: string | undefined, page: StillsPage): Omit<GalleryItem, "path"> {
  const picture = PICTURES[extname(path).toLowerCase()];
  if (picture) return { shown: pictureUrl(path, picture), text: textPath ? readText(textPath) : "" };
  const frame = readFrame(path);
  const theme = withOverrides(DEFAULT_THEME, frame.colors);
  return { shown: page.add(frame), text: screenText(frame.lines.map((line) => publicLine(line, theme))) };
}

export async function writeGallery(folder: string, title: string, file: DraftFile, signal: AbortSignal) {
  const page = stillsPage({ bundle: "gallery", title }, (html) => file.write(html));
  const leftOut: OmittedFile[] = [];
  let count = 0;
  for (const [stem, files] of stemsUnder(folder)) {
    await setImmediate();
    signal.throwIfAborted();
    const sources = SOURCES.flatMap((extension) => files.get(extension) ?? []);
    const text = files.get(".txt");
    if (sources.length === 0)
      leftOut.push({ path: text ?? `${stem}.ansi`, reason: "no frame or picture goes with it" });
    for (const name of sources) {
      const path = join(folder, name);
      try {
        page.addItem({ path: stem, ...contentOf(path, text && join(folder, text), page) } satisfies GalleryItem);
        count++;
        break;
      } catch (error) {
        if (!(error instanceof TrecError) || error.code === "cannot_write") throw error;
        // The page may be passed on, so it does not say where the folder was.
        const reason = error.message.replace(`${path} is `, "").replaceAll(path, name).replace(/\.$/, "");
        leftOut.push({ path: name, reason });
      }
    }
  }
  page.end({ title, leftOut } satisfies PageAbout);
  return { count, leftOut };
}
