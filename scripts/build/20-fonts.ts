/** Copies the fonts that src/render/fonts/bundled.ts names, and their licences, to dist/fonts. */

import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { create, type Font } from "fontkit";
import subsetFont from "subset-font";
import decompressWoff2 from "woff2-encoder/decompress";
import { SCRIPTS } from "../../src/render/fonts/scripts.ts";

const GOOGLE = "node_modules/@expo-google-fonts";
const DEJAVU = "node_modules/dejavu-fonts-ttf";

function notoSans(name: string): [file: string, source: string][] {
  const folder = `${GOOGLE}/noto-sans-${name.toLowerCase()}`;
  return [
    [`NotoSans${name}.ttf`, `${folder}/400Regular/NotoSans${name}_400Regular.ttf`],
    [`NotoSans${name}-LICENSE.txt`, `${folder}/LICENSE_FONT`],
  ];
}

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
  ...Object.fromEntries(["SC", "KR", "JP", ...SCRIPTS.map(({ name }) => name)].flatMap(notoSans)),
  "NerdSymbols.ttf": "node_modules/@azurity/pure-nerd-font/PureNerdFont.woff2",
  "Twemoji.ttf": "node_modules/twemoji-colr-font/twemoji.woff2",
  "Twemoji-LICENSE.txt": "node_modules/twemoji-colr-font/LICENSE",
  "UnifontEX.woff": "node_modules/@fontsource/unifontex/files/unifontex-latin-400-normal.woff",
  "UnifontEX-LICENSE.txt": "node_modules/@fontsource/unifontex/LICENSE",
  "NOTICE.txt": "scripts/build/font-notice.txt",
};

/** Cuts Noto Sans JP down to the few hundred characters that the Chinese and Korean fonts lack, which saves 5 MB. */
async function keepRareKanji(): Promise<void> {
  const path = (name: string) => `dist/fonts/NotoSans${name}.ttf`;
  const characters = (name: string) => (create(readFileSync(path(name))) as Font).characterSet;
  const known = new Set(["SC", "KR"].flatMap(characters));
  const rare = String.fromCodePoint(...characters("JP").filter((code) => !known.has(code)));
  writeFileSync(path("JP"), await subsetFont(readFileSync(path("JP")), rare));
}

export default async function fonts(): Promise<void> {
  mkdirSync("dist/fonts", { recursive: true });
  for (const name of readdirSync("dist/fonts")) if (!(name in SOURCES)) rmSync(`dist/fonts/${name}`);
  for (const [name, source] of Object.entries(SOURCES)) {
    const target = `dist/fonts/${name}`;
    // WOFF2 must be decompressed as a whole, which is too slow to do for each capture.
    if (source.endsWith(".woff2")) writeFileSync(target, await decompressWoff2(readFileSync(source)));
    else copyFileSync(source, target);
  }
  await keepRareKanji();
}
