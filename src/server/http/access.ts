/** Decides who a request is from, and which shares it may read. A share that it may not read counts as missing. */

import type { IncomingMessage } from "node:http";
import { badInput } from "../../base/errors.ts";
import { noSuchShare } from "../refusal.ts";
import type { Queries } from "../store/database.ts";
import { identifyBrowser, type Member } from "../store/members.ts";
import { findShare, type Share } from "../store/shares.ts";
import { identifyToken } from "../store/tokens.ts";
import type { Clients } from "./clients.ts";
import { signInSecrets } from "./cookie.ts";

export interface AccessOptions {
  /** Every share is private. */
  membersOnly?: boolean;
  /** The header in which a sign-in proxy names the user, as `parseUserHeader` gives it. */
  userHeader?: string;
}

/** Browsers or proxies send these for everyone, so any of them would make everyone a member. */
const FROM_BROWSERS = /^(?:host|cookie|authorization|user-agent|accept.*|connection|origin|referer|sec-.*)$/;
const FROM_PROXIES = /^(?:via|forwarded|x-real-ip|x-request-id|x-forwarded-(?:for|host|port|proto))$/;

export function parseUserHeader(text: string): string {
  const name = text.toLowerCase();
  if (/^[\w-]{1,100}$/.test(name) && !FROM_BROWSERS.test(name) && !FROM_PROXIES.test(name)) return name;
  const hint = "Give the header that only your sign-in proxy sets, such as X-Forwarded-User.";
  throw badInput("usage", `--user-header cannot take ${JSON.stringify(text)}.`, hint);
}

export class Access {
  readonly membersOnly: boolean;
  /** The request headers that can make a member. */
  readonly headers: string[];
  readonly #userHeader: string | undefined;
  readonly #queries: Queries;
  readonly #clients: Clients;

  constructor(queries: Queries, clients: Clients, { membersOnly = false, userHeader }: AccessOptions) {
    this.membersOnly = membersOnly;
    this.headers = ["authorization", "cookie", ...(userHeader ? [userHeader] : [])];
    this.#userHeader = userHeader;
    this.#queries = queries;
    this.#clients = clients;
  }

  isPrivate(share: Share): boolean {
    return this.membersOnly || share.is_private === 1;
  }

  /** Only a token can change shares. A browser never adds one by itself, so another site cannot forge such a request. */
  async tokenHolderOf({ headers }: IncomingMessage) {
    const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
    return token === undefined ? undefined : identifyToken(this.#queries, token);
  }

  async memberOf(request: IncomingMessage): Promise<Member | undefined> {
    return (
      (await this.tokenHolderOf(request)) ??
      (await identifyBrowser(this.#queries, signInSecrets(request))) ??
      this.#proxyUserOf(request)
    );
  }

  #proxyUserOf(request: IncomingMessage): Member | undefined {
    if (!this.#userHeader || !this.#clients.isSignInProxy(request.socket.remoteAddress ?? "")) return undefined;
    // With two lines, the proxy has passed on one that the client wrote.
    const [value, second] = request.headersDistinct[this.#userHeader] ?? [];
    // Some proxies write "(null)" for a user who has not signed in.
    if (!value || value === "(null)" || second !== undefined) return undefined;
    // Node reads a header's bytes as Latin-1, and proxies send names in UTF-8.
    return { name: Buffer.from(value, "latin1").toString() };
  }

  async findReadable(request: IncomingMessage, id: string): Promise<Share | undefined> {
    const share = await findShare(this.#queries, id);
    if (share && !this.isPrivate(share)) return share;
    // Also for a missing share, so that it costs the same queries as a private one.
    return (await this.memberOf(request)) && share;
  }

  async requireReadable(request: IncomingMessage, id: string): Promise<Share> {
    const share = await this.findReadable(request, id);
    if (!share) throw noSuchShare();
    return share;
  }
}
