import { badInput } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { allThemes, themeKey } from "../../render/theme-names.ts";
import { hexColor, unpackRgb } from "../../screen/color.ts";
import type { Theme } from "../../screen/theme.ts";
import { defineCommand } from "../command.ts";
import { print } from "../context.ts";

const rgb = (color: number) => Object.values(unpackRgb(color)).join(";");

function isDark({ background }: Theme): boolean {
  const { r, g, b } = unpackRgb(background);
  return 0.299 * r + 0.587 * g + 0.114 * b < 128;
}

/** The name in the theme's own colours, and its palette. */
function sample(name: string, width: number, { foreground, background, palette }: Theme): string {
  const swatches = palette.map((color) => `\x1b[38;2;${rgb(color)}m■ `).join("");
  return `\x1b[48;2;${rgb(background)};38;2;${rgb(foreground)}m ${name.padEnd(width)} ${swatches}\x1b[m\n`;
}

export default defineCommand({
  group: "Capture",
  summary: "List the themes that --theme takes",
  description: "In a terminal, each name is shown in its own colours. Letter case and spacing in a name do not matter.",
  args: { filter: { help: "List only the names that hold all of these", optional: true, variadic: true } },
  examples: ["trec themes", "trec themes gruvbox", "trec themes --json"],
  run({ filter: words }, context) {
    const all = allThemes();
    const found = [...all].filter(([name]) => words.every((word) => themeKey(name).includes(themeKey(word))));
    if (found.length === 0) {
      const hint = `${didYouMean(words.join(" "), [...all.keys()])}Run "trec themes" to list them all.`;
      throw badInput("unknown_theme", `No theme's name holds "${words.join(" ")}".`, hint);
    }
    if (!context.json && process.stdout.isTTY && !process.env.NO_COLOR) {
      const width = Math.max(...found.map(([name]) => name.length));
      return void print(1, found.map(([name, theme]) => sample(name, width, theme)).join(""));
    }
    const themes = found.map(([name, theme]) => ({
      name,
      dark: isDark(theme),
      foreground: hexColor(theme.foreground),
      background: hexColor(theme.background),
      cursor: hexColor(theme.cursor),
      palette: theme.palette.map(hexColor),
    }));
    context.result({ themes }, themes.map(({ name }) => name).join("\n"));
  },
});
