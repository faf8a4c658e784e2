/** Answers "how far to the next such character?" for one name after another, and reads each part of a text once. */

/** `character` must match one character, and have the flag `g`. The distance is Infinity if there is none. */
export function distanceTo(character: RegExp): (text: string, from: number) => number {
  let [lastText, searchedFrom, foundAt] = ["", 0, Infinity];
  return (text, from) => {
    if (from > foundAt || from < searchedFrom || text !== lastText) {
      character.lastIndex = searchedFrom = from;
      foundAt = character.test(text) ? character.lastIndex - 1 : Infinity;
    }
    // Comparing is quick only for the very same string, and not for an equal one.
    lastText = text;
    return foundAt - from;
  };
}
