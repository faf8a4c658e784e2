/** Copies the fonts that src/render/fonts/bundled.ts names, and their licences, to dist/fonts. */

import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import decompressWoff2 from "woff2-encoder/decompress";

const GOOGLE = "node_modules/@expo-google-fonts";
const DEJAVU = "node_modules/dejavu-fonts-ttf";

const SOURCES = {
  "JetBrainsMono-Regular.ttf": `${GOOGLE}/jetbrains-mono/400Regular/JetBrainsMono_400Regular.ttf`,
  "JetBrainsMono-Bold.ttf": `${GOOGLE}/jetbrains-mono/700Bold/JetBrainsMono_700Bold.ttf`,
  "JetBrainsMono-Italic.ttf": `${GOOGLE}/jetbrains-mono/400Regular_Italic/JetBrainsMono_400Regular_Italic.ttf`,
  "JetBrainsMono-BoldItalic.ttf": `${GOOGLE}/jetbrains-mono/700Bold_Italic/JetBrainsMono_700Bold_Italic.ttf`,
  "JetBrainsMono-LICENSE.txt": `${GOOGLE}/jetbrains-mono/LICENSE_FONT`,
  "DejaVuSansMono.ttf": `${DEJAVU}/ttf/DejaVuSansMono.ttf`,
  "DejaVuSansMono-Bold.ttf": `${DEJAVU}/ttf/DejaVuSansMono-Bold.ttf`,
  "DejaVuSans.ttf": `${DEJAVU}/ttf/DejaVuSans.ttf`,
  "DejaVu-LICENSE.txt": `${DEJAVU}/LICENSE`,
  "NotoSansSC.ttf": `${GOOGLE}/noto-sans-sc/400Regular/NotoSansSC_400Regular.ttf`,
  "NotoSansSC-LICENSE.txt": `${GOOGLE}/noto-sans-sc/LICENSE_FONT`,
  "NotoSansKR.ttf": `${GOOGLE}/noto-sans-kr/400Regular/NotoSansKR_400Regular.ttf`,
  "NotoSansKR-LICENSE.txt": `${GOOGLE}/noto-sans-kr/LICENSE_FONT`,
  "NerdSymbols.ttf": "node_modules/@azurity/pure-nerd-font/PureNerdFont.woff2",
  "Twemoji.ttf": "node_modules/twemoji-colr-font/twemoji.woff2",
  "Twemoji-LICENSE.txt": "node_modules/twemoji-colr-font/LICENSE",
  "UnifontEX.woff": "node_modules/@fontsource/unifontex/files/unifontex-latin-400-normal.woff",
  "UnifontEX-LICENSE.txt": "node_modules/@fontsource/unifontex/LICENSE",
  "NOTICE.txt": "scripts/build/font-notice.txt",
};

export default async function fonts(): Promise<void> {
  mkdirSync("dist/fonts", { recursive: true });
  for (const name of readdirSync("dist/fonts")) if (!(name in SOURCES)) rmSync(`dist/fonts/${name}`);
  for (const [name, source] of Object.entries(SOURCES)) {
    const target = `dist/fonts/${name}`;
    // WOFF2 must be decompressed as a whole, which is too slow to do for each capture.
    if (source.endsWith(".woff2")) writeFileSync(target, await decompressWoff2(readFileSync(source)));
    else copyFileSync(source, target);
  }
}
