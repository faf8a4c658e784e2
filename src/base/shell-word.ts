/** One word as a POSIX shell must be given it: bare where that is safe, else in single quotes. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The same for a file's name, which must not read as an option. */
export const shellPath = (path: string) => shellWord(path.startsWith("-") ? `./${path}` : path);
