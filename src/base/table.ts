/** Lays out rows as text in aligned columns. */

export function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, x) => rows.reduce((most, row) => Math.max(most, row[x]?.length ?? 0), 0));
  const line = (row: string[]) => row.map((cell, x) => cell.padEnd(widths[x] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}

/** An ISO 8601 time, to the minute. */
export const minute = (time: string | null, absent = "never") => (time ? `${time.slice(0, 16)}Z` : absent);
