/** The look of a tape's pictures. */

import { existsSync } from "node:fs";
import { TrecError } from "../../base/errors.ts";
import { findFont } from "../../render/fonts/user-font.ts";
import type { PictureStyle, WindowStyle } from "../../render/look.ts";
import { resolveLook } from "../../render/look-options.ts";
import { loadTheme } from "../../render/theme-file.ts";
import { loadBackdrop } from "../../render/window/backdrop.ts";
import type { ValueChecks } from "../language/commands.ts";
import type { TapeSettings } from "../language/settings.ts";
import { cellSizeOf, pixelSizeOf } from "../run/size.ts";

/** As in CSS, `families` may list several. The first that is installed is used. */
function installedFont(families: string, notice: (message: string) => void): string | undefined {
  for (const family of families.split(",").map((name) => name.trim().replace(/^['"]|['"]$/g, ""))) {
    try {
      findFont(family);
      return family;
    } catch (error) {
      if (!(error instanceof TrecError && error.code === "unknown_font")) throw error;
    }
  }
  notice(`The font ${JSON.stringify(families)} is not installed. JetBrains Mono is used in its place.`);
  return undefined;
}

export const LOOK_CHECKS: ValueChecks = { Theme: loadTheme, MarginFill: (fill) => loadBackdrop(fill || "transparent") };

/** The files that the look is read from. */
export const lookFiles = ({ Theme, MarginFill }: TapeSettings) =>
  [Theme, MarginFill].filter((path) => existsSync(path));

export function lookOf(settings: TapeSettings, notice: (message: string) => void): PictureStyle {
  const { FontFamily, WindowBar, Title } = settings;
  return resolveLook({
    ...cellSizeOf(settings),
    ...pixelSizeOf(settings),
    theme: settings.Theme,
    fontSize: settings.FontSize,
    fontFamily: FontFamily === undefined ? undefined : installedFont(FontFamily, notice),
    pixelRatio: settings.PixelRatio,
    padding: settings.Padding,
    margin: settings.Margin,
    backdrop: settings.MarginFill || "transparent",
    radius: settings.BorderRadius,
    window: (WindowBar || undefined) as WindowStyle | undefined,
    windowBarSize: settings.WindowBarSize,
    title: Title,
  });
}
