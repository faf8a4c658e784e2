/**
 * Keeps the answers of a pure function of a word, since the same names, paths and values come again and again in a
 * session.
 */

const MAX_WORDS = 20_000;
const MAX_WORD_LENGTH = 256;

export function remembered<T extends NonNullable<unknown>>(compute: (word: string) => T): (word: string) => T {
  const answers = new Map<string, T>();
  return (word) => {
    if (word.length > MAX_WORD_LENGTH) return compute(word);
    let answer = answers.get(word);
    if (answer !== undefined) return answer;
    if (answers.size === MAX_WORDS) answers.clear();
    // A copy, since a slice would keep the whole text that it came from alive.
    const copy = ` ${word}`.slice(1);
    answer = compute(copy);
    answers.set(copy, answer);
    return answer;
  };
}
