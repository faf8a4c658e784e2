/** The built-in themes. docs/reference/pictures.md credits the schemes that their colours come from. */

import { DEFAULT_THEME, type Theme } from "./theme.ts";

/** Colours are six hex digits each. */
function theme(foreground: number, background: number, normal: string, bright: string): Theme {
  const palette = `${normal} ${bright}`.split(" ").map((hex) => Number.parseInt(hex, 16));
  return { foreground, background, cursor: foreground, palette };
}

const SOLARIZED = [
  "073642 dc322f 859900 b58900 268bd2 d33682 2aa198 eee8d5",
  "002b36 cb4b16 586e75 657b83 839496 6c71c4 93a1a1 fdf6e3",
] as const;

export const THEMES: Readonly<Record<string, Theme>> = {
  dark: DEFAULT_THEME,
  // Mid-tones, because programs use each colour both as text on the background and behind black or white text.
  light: theme(
    0x1f2328,
    0xffffff,
    "14181d cf222e 23914a a87400 0969da 8250df 1a8f9e b4bcc5",
    "6e7781 e5484d 2da44e bf8700 218bff a475f9 22a5b8 dde2e7",
  ),
  "catppuccin-mocha": theme(
    0xcdd6f4,
    0x1e1e2e,
    "45475a f38ba8 a6e3a1 f9e2af 89b4fa f5c2e7 94e2d5 bac2de",
    "585b70 f38ba8 a6e3a1 f9e2af 89b4fa f5c2e7 94e2d5 a6adc8",
  ),
  "catppuccin-latte": theme(
    0x4c4f69,
    0xeff1f5,
    "5c5f77 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 acb0be",
    "6c6f85 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 bcc0cc",
  ),
  dracula: theme(
    0xf8f8f2,
    0x282a36,
    "21222c ff5555 50fa7b f1fa8c bd93f9 ff79c6 8be9fd f8f8f2",
    "6272a4 ff6e6e 69ff94 ffffa5 d6acff ff92df a4ffff ffffff",
  ),
  nord: theme(
    0xd8dee9,
    0x2e3440,
    "3b4252 bf616a a3be8c ebcb8b 81a1c1 b48ead 88c0d0 e5e9f0",
    "4c566a bf616a a3be8c ebcb8b 81a1c1 b48ead 8fbcbb eceff4",
  ),
  "solarized-dark": theme(0x839496, 0x002b36, ...SOLARIZED),
  "solarized-light": theme(0x657b83, 0xfdf6e3, ...SOLARIZED),
  vhs: theme(
    0xdddddd,
    0x171717,
    "282a2e d74e6f 31bb71 d3e561 8056ff ed61d7 04d7d7 bfbfbf",
    "4d4d4d fe5f86 00d787 ebff71 9b79ff ff7aea 00fefe e6e6e6",
  ),
  xterm: theme(
    0xe5e5e5,
    0x000000,
    "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5",
    "7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff",
  ),
};
