/** Where and as whom a program runs, and the ways in which programs show that. */

import { basename } from "node:path";

export interface RunIdentity {
  cwd?: string;
  home?: string;
  user?: string;
  host?: string;
}

const ELLIPSIS = /\.\.\.|…|~(?!\/|$)/;
/** A path that was cut must keep this many characters. */
const MIN_KEPT_LENGTH = 4;

/** The folder whole, under `~`, and each of those with its parents as initials. */
export function folderForms({ cwd, home }: RunIdentity): string[] {
  if (!cwd || cwd === "/") return [];
  const paths = [
    cwd,
    ...(home && home !== "/" && `${cwd}/`.startsWith(`${home}/`) ? [`~${cwd.slice(home.length)}`] : []),
  ];
  return [...new Set([...paths, ...paths.map((path) => path.replace(/(?<=\/\.?[^/.])[^/]+(?=\/)/g, ""))])];
}

/** Whether `text` is one of the folder's forms, or one with an ellipsis in place of a part. */
export function showsFolder(text: string, identity: RunIdentity): boolean {
  const forms = folderForms(identity);
  if (forms.includes(text)) return true;
  const cut = ELLIPSIS.exec(text);
  if (!cut) return false;
  const [head, tail] = [text.slice(0, cut.index), text.slice(cut.index + cut[0].length)];
  const kept = head.length + tail.length;
  return (
    kept >= MIN_KEPT_LENGTH && forms.some((form) => form.length > kept && form.startsWith(head) && form.endsWith(tail))
  );
}

/** The last name of the folder's path. A prompt shows `~` for the home folder. */
export const folderNames = ({ cwd, home }: RunIdentity) =>
  cwd && cwd !== "/" ? [basename(cwd), ...(cwd === home ? ["~"] : [])] : [];

/** Debian's `nobody` is in `nogroup`. Other users' groups commonly have their own names. */
export const userNames = ({ user }: RunIdentity) => (user ? [user, ...(user === "nobody" ? ["nogroup"] : [])] : []);

export const hostNames = ({ host }: RunIdentity) => (host ? [host, host.split(".")[0] as string] : []);

export const homePaths = ({ home }: RunIdentity) => (home && home !== "/" ? [home] : []);
