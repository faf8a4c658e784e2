/** The errors that the server answers with. Each code has an HTTP status. */

import { cannotRun, type TrecError } from "../base/errors.ts";

export const STATUSES = {
  bad_request: 400,
  bad_token: 401,
  bad_sign_in: 401,
  not_member: 401,
  not_owner: 403,
  members_only: 403,
  cross_site: 403,
  no_such_share: 404,
  no_such_route: 404,
  not_private: 409,
  too_large: 413,
  bad_encoding: 415,
  rate_limited: 429,
  unavailable: 503,
  quota_exceeded: 507,
  disk_full: 507,
} as const;

export type RefusalCode = keyof typeof STATUSES;

export function refusal(code: RefusalCode, message: string, hint: string, retryAfterSeconds?: number): TrecError {
  return cannotRun(code, message, hint, retryAfterSeconds === undefined ? undefined : { retryAfterSeconds });
}

export const badRequest = (message: string) => refusal("bad_request", message, "See docs/reference/http-api.md.");

export const busy = (message: string) => refusal("unavailable", message, "Try again shortly.", 5);

export const slowDown = (message: string, seconds: number) =>
  refusal("rate_limited", message, `Try again in ${seconds} s.`, seconds);

export const diskFull = () =>
  refusal("disk_full", "The server's disk is full.", "Delete some shares, or ask its operator to make room.", 60);

export const badToken = () =>
  refusal(
    "bad_token",
    "The server does not accept this token: it is missing, wrong or revoked.",
    'Ask its operator for one ("trec admin token add"), and keep it with "trec login".',
  );

/** Unknown, deleted, expired and private shares get the same answer, so it does not reveal whether a share exists. */
export const noSuchShare = () =>
  refusal("no_such_share", "The server has no such share.", "Check the link. It may be deleted, expired or private.");

export const notPrivate = () =>
  refusal("not_private", "The session is private, but its link is public.", 'Run "trec share --private" again.');

export const membersOnly = () =>
  refusal("members_only", "Every share on this server is private.", "Share it as private, or use another server.");
