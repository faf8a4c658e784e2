/** What `trec diff` prints, where `--out` writes, and which files there it must keep. */

import { badInput } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import type { Output } from "../outputs/rule.ts";
import { fileStem, holdsFrame, jsonFields, pageOutput } from "../outputs/stems.ts";
import type { Side } from "../screen/diff.ts";
import { printDiff } from "../screen/diff-print.ts";
import { diffJson, diffSummary } from "../screen/diff-words.ts";
import { filesIn } from "../viewer/captures.ts";
import type { Compared, FileComparison } from "../viewer/compare-files.ts";

export type Labels = Record<Side, string>;

const STATUSES = ["changed", "missing", "added", "same"] as const;
export const SIDE_OF = { missing: "expected", added: "actual" } as const;

export const differing = ({ files }: Compared) => files.filter(({ status }) => status !== "same");
export const isSame = (compared: Compared) => differing(compared).length === 0;

export function verdict(file: FileComparison, labels: Labels): string {
  return "diff" in file ? diffSummary(file.diff) : `only in ${labels[SIDE_OF[file.status]]}`;
}

export function comparedJson(compared: Compared) {
  const { areFolders, leftOut } = compared;
  const files = compared.files.map((file) => ({
    name: file.name,
    status: file.status,
    ...("diff" in file ? diffJson(file.diff) : { same: false }),
  }));
  return areFolders ? { same: isSame(compared), files, leftOut } : { ...files[0] };
}

function tally({ files }: Compared): string {
  const counts = STATUSES.map((status) => [files.filter((file) => file.status === status).length, status] as const);
  return counts.flatMap(([count, status]) => (count > 0 ? `${count} ${status}` : [])).join(", ");
}

export function comparedText(compared: Compared, labels: Labels, color: boolean): string {
  const blocks = differing(compared).map((file) => {
    const name = color ? `\x1b[1m${printable(file.name)}\x1b[0m` : printable(file.name);
    const text =
      "diff" in file ? printDiff(file.diff, { color, labels, context: 3 }) : printable(verdict(file, labels));
    return compared.areFolders ? `${name}: ${text}` : text;
  });
  return [...blocks, ...(compared.areFolders ? [tally(compared)] : [])].join("\n\n") || "The screens are the same.";
}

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

/** If `--out` would replace a frame, every JSON file in the compared folders counts as an input. */
export function framesAtRisk(compared: string[], stem: string): string[] {
  const replacesFrame = Object.values(diffPaths(stem)).some(holdsFrame);
  return replacesFrame ? compared.flatMap(filesIn).filter((path) => /\.json$/i.test(path)) : [];
}
