/** The errors that the server answers with. Each code has an HTTP status. */

import { cannotRun, type TrecError } from "../base/errors.ts";

export const STATUSES = {
  bad_request: 400,
  bad_token: 401,
  not_owner: 403,
  no_such_share: 404,
  no_such_route: 404,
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

/** Unknown, deleted and expired shares get the same answer, so it does not reveal whether a share existed. */
export const noSuchShare = () =>
  refusal("no_such_share", "The server has no such share.", "Check the link. It may have been deleted, or expired.");
