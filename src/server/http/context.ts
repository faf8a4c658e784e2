import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { badRequest } from "../refusal.ts";
import type { Database } from "../store/database.ts";
import type { Store } from "../store/store.ts";
import type { Access } from "./access.ts";
import type { Clients } from "./clients.ts";
import type { Limiter } from "./limiter.ts";
import type { Outbox } from "./outbox.ts";
import type { Streams } from "./streams.ts";

export interface Services {
  database: Database;
  store: Store;
  access: Access;
  streams: Streams;
  outbox: Outbox;
  limiter: Limiter;
  clients: Clients;
  /** Has no trailing slash. */
  publicUrl?: string;
  /** Writes one line of the log. The fields must never hold a token or a share's id. */
  log(fields: Record<string, unknown>): void;
}

export interface Env {
  Bindings: HttpBindings;
}

export type Exchange = Context<Env>;

export const shareId = (c: Exchange) => c.req.param("id") ?? "";

export function wholeNumber(name: string, text: string | undefined): number {
  if (text !== undefined && /^\d{1,15}$/.test(text)) return Number(text);
  throw badRequest(`"${name}" must be a whole number of at most 15 digits.`);
}

export const afterCursor = (c: Exchange) => wholeNumber("after", c.req.query("after") ?? "0");
