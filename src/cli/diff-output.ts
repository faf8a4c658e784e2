/** What `trec diff` prints. */

import { printable } from "../base/printable.ts";
import type { Side } from "../screen/diff.ts";
import { printDiff } from "../screen/diff-print.ts";
import { diffJson, diffSummary } from "../screen/diff-words.ts";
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
