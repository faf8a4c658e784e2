/** Where `trec diff --out` writes, and which files there it must keep. */

import { badInput } from "../base/errors.ts";
import type { Output } from "../outputs/rule.ts";
import { fileStem, holdsFrame, jsonFields, pageOutput } from "../outputs/stems.ts";
import { filesIn } from "../viewer/captures.ts";

const FORMATS = ["png", "svg", "html", "json"] as const;

export type DiffFormat = (typeof FORMATS)[number];
export type DiffPaths = Partial<Record<DiffFormat, string>>;

const namedFormat = (stem: string) => FORMATS.find((format) => stem.toLowerCase().endsWith(`.${format}`));

/** If `stem` ends in a format's extension, only that file is written. */
export function diffPaths(stem: string): DiffPaths {
  if (stem === "" || stem === "-") throw badInput("usage", "--out needs a name.", "For JSON on stdout, use --json.");
  const named = namedFormat(stem);
  const base = fileStem(stem, "diff");
  return named ? { [named]: stem } : { png: `${base}.png`, html: `${base}.html`, json: `${base}.json` };
}

export function diffOutputs(stem: string): Output[] {
  const isNamed = namedFormat(stem) !== undefined;
  return Object.entries(diffPaths(stem)).map(([format, path]) => {
    if (format === "html") return isNamed ? { path } : pageOutput(path);
    const objection = () => {
      if (holdsFrame(format === "json" ? path : path.replace(/\w+$/, "json")))
        return { reason: "is part of a capture" };
      const isForeign = format === "json" && !isNamed && typeof jsonFields(path).same !== "boolean";
      return isForeign ? { reason: "is not from an earlier diff" } : undefined;
    };
    return { path, objection };
  });
}

/**
 * If `--out` would replace a frame, every JSON file in the compared folders counts as an input. Otherwise none does.
 */
export function framesAtRisk(compared: string[], stem: string): string[] {
  const replacesFrame = Object.values(diffPaths(stem)).some(holdsFrame);
  return replacesFrame ? compared.flatMap(filesIn).filter((path) => /\.json$/i.test(path)) : [];
}
