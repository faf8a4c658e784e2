/** Opens font files, and finds the system's. */

import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import type { Font } from "fontkit";
import { orUndefined } from "../../base/or-undefined.ts";
import { looseName } from "../../base/suggest.ts";
import { loadEntry } from "../../package.ts";

export const FONT_FILE = /\.(ttf|otf|ttc|woff2?)$/i;

/** The faces in a file. None if it is not a font. */
export function openFaces(path: string): Font[] {
  const { create } = loadEntry<typeof import("./fontkit.entry.ts")>("fontkit");
  const read = () => {
    const opened = create(readFileSync(path));
    return ("fonts" in opened ? opened.fonts : [opened]).filter((face) => face.numGlyphs > 0);
  };
  return orUndefined(read) ?? [];
}

/** Follows symbolic links, and skips what cannot be read. */
function fontsUnder(path: string, seen: Set<string>): string[] {
  if (FONT_FILE.test(path)) return [path];
  const real = orUndefined(() => realpathSync(path));
  if (real === undefined || seen.has(real)) return [];
  seen.add(real);
  return (orUndefined(() => readdirSync(path)) ?? []).flatMap((name) => fontsUnder(join(path, name), seen));
}

function fontFiles(): string[] {
  const { HOME = "/", XDG_DATA_HOME, WINDIR = "C:/Windows", LOCALAPPDATA = WINDIR } = process.env;
  const folders: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: ["/System/Library/Fonts", "/Library/Fonts", join(HOME, "Library/Fonts")],
    win32: [join(WINDIR, "Fonts"), join(LOCALAPPDATA, "Microsoft/Windows/Fonts")],
  };
  const data = XDG_DATA_HOME || join(HOME, ".local/share");
  const unix = ["/usr/share/fonts", "/usr/local/share/fonts", join(data, "fonts"), join(HOME, ".fonts")];
  const seen = new Set<string>();
  return (folders[process.platform] ?? unix).flatMap((folder) => fontsUnder(folder, seen)).sort();
}

/** The faces of an installed family. Adds the families that it reads to `seen`, for suggestions. */
export function installedFaces(family: string, seen: Set<string>): Font[] {
  const isWanted = (face: Font) => {
    const names = [face.familyName, face.getName("preferredFamily", "en")].filter((name) => typeof name === "string");
    for (const name of names) seen.add(name);
    return names.some((name) => looseName(name) === looseName(family));
  };
  const facesIn = (files: string[]) => files.flatMap((path) => openFaces(path).filter(isWanted));
  // Opening a file means reading all of it, so those named like the family go first.
  const files = fontFiles();
  const likely = facesIn(files.filter((path) => looseName(basename(path)).startsWith(looseName(family).slice(0, 4))));
  return likely.length > 0 ? likely : facesIn(files);
}
