/** fontkit shapes text, and reads users' own fonts. It is a bundle of its own, as few pictures need it. */

import { registerFormat, registerShaper } from "fontkit/core";
import { TrueTypeCollection } from "fontkit/formats/TrueTypeCollection";
import { TTFFont } from "fontkit/formats/TTFFont";
import { WOFF2Font } from "fontkit/formats/WOFF2Font";
import { WOFFFont } from "fontkit/formats/WOFFFont";
import { ArabicShaper } from "fontkit/shapers/ArabicShaper";
import { HebrewShaper } from "fontkit/shapers/HebrewShaper";
import { IndicShaper } from "fontkit/shapers/IndicShaper";
import { MyanmarShaper } from "fontkit/shapers/MyanmarShaper";
import { ThaiShaper } from "fontkit/shapers/ThaiShaper";
import { UniversalShaper } from "fontkit/shapers/UniversalShaper";

for (const format of [TTFFont, TrueTypeCollection, WOFFFont, WOFF2Font]) registerFormat(format);
for (const shaper of [ArabicShaper, HebrewShaper, IndicShaper, MyanmarShaper, ThaiShaper, UniversalShaper])
  registerShaper(shaper);

export { create } from "fontkit/core";
