/** On which sides the text of a cell can join its neighbours, if it is an Arabic letter. */

import { JOINER, scriptOf } from "./fonts/scripts.ts";

export interface Joining {
  /** With presentation forms turned back into plain letters, and with no joiners. */
  readonly text: string;
  readonly left: boolean;
  readonly right: boolean;
}

/** Unicode's joining types, for the letters of the Arabic blocks. All other letters there join on both sides. */
const JOINS_NEITHER_SIDE = /[\u0621\u0674\u06e5\u06e6\u0887\u08ad\u08c9]/;
const JOINS_ONLY_RIGHT =
  /[\u0622-\u0625\u0627\u0629\u062f-\u0632\u0648\u0671-\u0673\u0675-\u0677\u0688-\u0699\u06c0\u06c3-\u06cb\u06cd\u06cf\u06d2\u06d3\u06d5\u06ee\u06ef\u0759-\u075b\u076b\u076c\u0771\u0773\u0774\u0778\u0779\u0870-\u0882\u088e\u08aa-\u08ac\u08ae\u08b1\u08b2\u08b9]/;
const NON_JOINER = "\u200c";

/** Unicode lists the presentation forms of these letters in a row: isolated, final, initial and medial. */
const PRESENTATION_FORM = /^[\ufb50-\ufbe7\ufbfc-\ufbff\ufe80-\ufefc]/;
const [FINAL, INITIAL, MEDIAL] = [1, 2, 3];

function formOf(code: number): number {
  const letter = (back: number) => String.fromCharCode(code - back).normalize("NFKC");
  let form = 0;
  while (letter(form + 1) === letter(0)) form++;
  return form;
}

export function arabicJoining(given: string): Joining {
  const alone = { text: given, left: false, right: false };
  if (scriptOf(given)?.unit !== "joined" || !/^\p{L}/u.test(given)) return alone;
  const text = given.normalize("NFKC").replaceAll(JOINER, "").replaceAll(NON_JOINER, "");
  if (PRESENTATION_FORM.test(given)) {
    const form = formOf(given.charCodeAt(0));
    return { text, left: form === INITIAL || form === MEDIAL, right: form === FINAL || form === MEDIAL };
  }
  // The other presentation forms are ligatures, some of whole words.
  if (given >= "\ufb50" || JOINS_NEITHER_SIDE.test(given)) return alone;
  // A non-joiner is stored in the cell that came before it, which is the one to its left.
  return { text, left: !JOINS_ONLY_RIGHT.test(given), right: !given.includes(NON_JOINER) };
}
