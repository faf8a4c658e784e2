/** Opens font files, and finds the system's. */

import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import type { Font } from "fontkit";
import { looseName } from "../../base/suggest.ts";
import { packagePath } from "../../package.ts";

export const FONT_FILE = /\.(ttf|otf|ttc|woff2?)$/i;

/** The faces in a file. None if it is not a font. */
export function openFaces(path: string): Font[] {
  const bundle = packagePath("dist", "fontkit.cjs");
  const { create } = createRequire(bundle)(bundle) as typeof import("./fontkit.entry.ts");
  try {
    const opened = create(readFileSync(path));
    return ("fonts" in opened ? opened.fonts : [opened]).filter((face) => face.numGlyphs > 0);
  } catch {
    return [];
  }
}

/** Follows symbolic links, and skips what cannot be read. */
function fontsUnder(path: string, seen: Set<string>): string[] {
  if (FONT_FILE.test(path)) return [path];
  try {
    const real = realpathSync(path);
    if (seen.has(real)) return [];
    seen.add(real);
    return readdirSync(path).flatMap((name) => fontsUnder(join(path, name), seen));
  } catch {
    return [];
  }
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

/** The faces of an installed family. Adds each family that it reads to `seen`: all of them, if it finds no face. */
export function installedFaces(family: string, seen: Set<string>): Font[] {
  const facesIn = (files: string[]) =>
    files.flatMap((path) =>
      openFaces(path).filter((face) => {
        const names = [face.familyName, face.getName("preferredFamily", "en")].filter(
          (name) => typeof name === "string",
        );
        for (const name of names) seen.add(name);
        return names.some((name) => looseName(name) === looseName(family));
      }),
    );
  // Opening a file means reading all of it, so those named like the family go first.
  const files = fontFiles();
  const likely = facesIn(files.filter((path) => looseName(basename(path)).startsWith(looseName(family).slice(0, 4))));
  return likely.length > 0 ? likely : facesIn(files);
}
