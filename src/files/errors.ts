import { badInput, cannotRun, errnoOf, TrecError } from "../base/errors.ts";

/** By errno. A bad path is the caller's to correct, and exits with 2. A failure of the disk or system exits with 3. */
const CAUSES: Record<string, [failure: typeof badInput, cause: string, hint: string]> = {
  ENOENT: [badInput, "there is no such file or folder", "Check the path."],
  EACCES: [badInput, "permission is denied", "Choose another path, or change its permissions."],
  EPERM: [badInput, "the operation is not permitted", "Choose another path; a sandbox may be guarding this one."],
  EISDIR: [badInput, "it is a folder", "Name a file."],
  ENOTDIR: [badInput, "part of the path is a file, not a folder", "Choose another path."],
  EEXIST: [badInput, "a file is in the way", "Choose another path, or move that file."],
  ELOOP: [badInput, "it is a link that cannot be followed", "Choose another path, or remove the link."],
  EROFS: [badInput, "the file system is read-only", "Choose a path that can be written."],
  ENAMETOOLONG: [badInput, "the name is too long", "Choose a shorter name."],
  ERR_ENCODING_INVALID_ENCODED_DATA: [badInput, "it is not UTF-8 text", "Save it as UTF-8."],
  ERR_STRING_TOO_LONG: [badInput, "it is too large to read whole", "Check that it is the right file."],
  ENOSPC: [cannotRun, "the disk is full", "Free some space, or choose another disk."],
  EDQUOT: [cannotRun, "the disk quota is used up", "Free some space, or choose another disk."],
  EFBIG: [cannotRun, "the file has reached its size limit", 'Raise "ulimit -f", or choose another disk.'],
  EMFILE: [cannotRun, "too many files are open", 'Raise "ulimit -n".'],
  EIO: [cannotRun, "the device reported an error", "Check the disk."],
};

/** Turns a system error into a TrecError that names the path, the cause and the next step. */
export function fileError(error: unknown, action: "read" | "write", path: string): TrecError {
  if (error instanceof TrecError) return error;
  const errno = errnoOf(error) ?? "";
  const [failure, cause, hint] = CAUSES[errno] ?? [badInput, (error as Error).message, "Check the path and the disk."];
  return failure(`cannot_${action}`, `Cannot ${action} ${path}: ${cause}.`, hint, { errno });
}

/** Runs `operation`, and throws its error as `fileError` describes it. */
export function onFile<T>(action: "read" | "write", path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw fileError(error, action, path);
  }
}

/** Runs `read`, and returns undefined if `path` does not exist. Any other error is thrown. */
export function ifThere<T>(path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR") return undefined;
    throw fileError(error, "read", path);
  }
}
