/** Quotes one argument for a POSIX shell, unless it is safe without quotes. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Quotes a path, so that it cannot be read as an option either. */
export const shellPath = (path: string) => shellWord(path.startsWith("-") ? `./${path}` : path);
