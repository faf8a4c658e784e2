import { closest, distance } from "fastest-levenshtein";

/** For comparing names without regard to case, hyphens, underscores and spaces. */
export const looseName = (name: string) => name.toLowerCase().replace(/[-_ ]/g, "");

/** The start of a hint: `Did you mean "x"? ` if a known word is close to `word`, or else an empty string. */
export function didYouMean(word: string, known: readonly string[], prefix = ""): string {
  if (known.length === 0 || word === "" || word.length > 64) return "";
  const lower = word.toLowerCase();
  const names = known.map((name) => name.toLowerCase());
  const nearest = names.find((name) => lower.length > 2 && name.startsWith(lower)) ?? closest(lower, names);
  const isNear = nearest.startsWith(lower) || distance(lower, nearest) <= Math.max(2, lower.length / 3);
  return isNear ? `Did you mean "${prefix}${known[names.indexOf(nearest)]}"? ` : "";
}
