/** What a server's front page gets from it. Browser code cannot import share/protocol.ts, so it is here. */

export const MAX_SEARCH_LENGTH = 200;

export interface ListingItem {
  id: string;
  title: string;
  /** The agent's name, the branch and the folder, as far as they are known. */
  context: string[];
  /** The name of the token that shared it. */
  owner: string;
  own: boolean;
  private: boolean;
  live: boolean;
  events: number;
  createdAt: string;
  expiresAt: string | null;
  /** Part of a prompt with a searched word that the other fields lack. */
  excerpt?: string;
}

export interface Listing {
  member: { name: string; canSignOut: boolean };
  /** Newest first. A search may give none, and still have a `next`. */
  shares: ListingItem[];
  /** The `before` of the next request, or null at the end. */
  next: number | null;
}
