/** Distinguishes words that people write from randomly generated values. */

const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** The words of a name or phrase in lower case, whether it is in camel, snake or kebab case. */
export function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.toLowerCase());
}

const letterBits = (letters: string) => [...letters].reduce((bits, c) => bits | (1 << (c.charCodeAt(0) & 31)), 0);
const VOWELS = letterBits("aeiouy");
/** For each letter, those that follow it in 99% of English and code. About half of all random pairs are listed. */
const FOLLOWERS = [
  ...wordSet(`
  a:abcdefgiklmnprstuvwxy b:abcdeijlmnoprstuy c:acdehiklmnoprstuy d:abcdefgijlmnoprstuvxy e:abcdefghijklmnopqrstuvwxy
  f:acdefilmnorstuy g:aceghilmnorstuv h:adeilmnorstuy i:abcdefgklmnopqrstvxz j:aeiosu k:adefilnosuw
  l:abcdefgilmnoprstuvwy m:abcdeiklmnoprstuy n:abcdefghiklmnoprstuvwy o:abcdefghiklmnoprstuvwx p:abcdefhilmnoprstuwy
  q:u r:abcdefgiklmnoprstuvwy s:acdefghiklmnopqrstuvwy t:abcdefghilmnoprstuvwxy u:abcdefgilmnoprst v:aeimo
  w:adehilnorsw x:acefimptxy y:abcdeilmnopstw z:aeio`),
].map((row) => letterBits(row.slice(2)));

/**
 * Whether less than two thirds of the letters and digits are in pronounceable words. Entropy is no use here: a long
 * identifier has as much of it as a short key.
 */
export function looksRandom(text: string): boolean {
  let total = 0;
  let inWords = 0;
  for (let at = 0; at < text.length; ) {
    const start = at;
    const first = text.charCodeAt(at++);
    if (first >= 48 && first <= 57) total++;
    if (!isUpper(first) && !isLower(first)) continue;
    if (isUpper(first) && !isLower(text.charCodeAt(at))) {
      while (isUpper(text.charCodeAt(at)) && !isLower(text.charCodeAt(at + 1))) at++;
    } else {
      while (isLower(text.charCodeAt(at))) at++;
    }
    total += at - start;
    if (isPronounceable(text, start, at)) inWords += at - start;
  }
  return inWords * 3 < total * 2;
}

function isPronounceable(text: string, start: number, end: number): boolean {
  let vowels = 0;
  let consonantRun = 0;
  let oddPairs = 0;
  for (let at = start; at < end; at++) {
    const followers = at === start ? -1 : (FOLLOWERS[(text.charCodeAt(at - 1) & 31) - 1] as number);
    if (!((followers >> (text.charCodeAt(at) & 31)) & 1)) oddPairs++;
    if ((VOWELS >> (text.charCodeAt(at) & 31)) & 1) {
      vowels++;
      consonantRun = 0;
    } else if (++consonantRun > 4) return false;
  }
  const length = end - start;
  return length >= 3 && length <= 20 && oddPairs * 8 <= length && vowels * (length > 12 ? 4 : 6) >= length;
}

const isUpper = (code: number) => code >= 65 && code <= 90;
const isLower = (code: number) => code >= 97 && code <= 122;

/** Whether upper case, lower case, digits and punctuation are mixed as a password generator mixes them. */
export function looksGenerated(text: string): boolean {
  const runs = text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]/g)?.length ?? 0;
  const kinds = [/[a-z]/, /[A-Z]/, /\d/, /[^\w.()[\]-]/].filter((kind) => kind.test(text)).length;
  return kinds >= 3 && (runs * 2.5 >= text.length || looksRandom(text));
}

export const looksJumbled = (text: string) => looksRandom(text) || looksGenerated(text);

/** Numbers that belong to the names of types, encodings and algorithms. */
const TECHNICAL_NUMBER = /(?<=[A-Za-z_-])(?:[1-9]|16|32|64|128|192|256|384|512|509|25519)(?=[A-Z_-]|$)/g;
/** Not passwords: a file or host name, a version, a flag or variable, code, a URL escape, or an id such as `req_…`. */
const NOT_CHOSEN = /\.[A-Za-z]{2}|\d\.\d|^[-$@#%]|&&|\$\d\W|%[\dA-F]{2}|^[a-z]+_\w{14}/;

/** Whether a word looks like a password that a person chose, and not like a name with a number such as `Uint8Array`. */
export function looksChosen(word: string): boolean {
  if (!/^(?=.*\d)(?=.*[a-z])[!-~]{8,64}$/.test(word) || NOT_CHOSEN.test(word)) return false;
  if (/[!@#$%^&*]/.test(word)) return true;
  const rest = word.replace(TECHNICAL_NUMBER, "");
  return (
    /^[a-z]{4,}\d{2,6}$|^(?=.*[g-z])[a-z]+(?:\d[a-z]+){2,3}$/.test(rest) ||
    (/[A-Z]/.test(word) && /\d/.test(rest) && !/_.*_|-.*-.*-|\d-\d/.test(word))
  );
}
