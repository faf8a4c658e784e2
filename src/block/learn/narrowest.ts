/** Chooses the placeholder for a text that differed between runs. */

import { type FoundAt, hexOfLength, type Placeholder, type PlaceholderName, placeholder } from "../placeholders.ts";

/** What one run showed in a place. */
export interface SeenText extends FoundAt {
  text: string;
}

/** From the narrowest to the widest. */
const CANDIDATES: PlaceholderName[] = [
  "folder name",
  "folder",
  "number",
  "uuid",
  "duration",
  "size",
  "hex",
  "time",
  "date",
  "fill",
  "graph",
  "figures",
  "word",
];

/** The lengths of a short commit hash and of the common digests. Other hexadecimal numbers may lose a leading zero. */
const HASH_LENGTHS = [7, 32, 40, 64];

export function narrowestPlaceholder(seen: readonly SeenText[]): Placeholder {
  const fits = (candidate: Placeholder) => seen.every((one) => candidate.accepts(one.text, one));
  const found = CANDIDATES.map(placeholder).find(fits) ?? placeholder("any");
  return (found.name === "hex" && HASH_LENGTHS.map(hexOfLength).find(fits)) || found;
}

/** Whether a placeholder says nothing of the form of its text. */
export const isFormless = ({ name }: Placeholder) => name === "word" || name === "any";
