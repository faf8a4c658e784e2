import { useEffect, useState } from "preact/hooks";
import type { Listing } from "../../listing.ts";
import { fetchListing, type RequestError } from "./api.ts";

/** The pause in typing after which a search starts. */
const TYPING_MS = 150;

/** The shares that match `search`. Those of the last search stay until the first of the new one arrive. */
export function useListing(search: string) {
  const [listing, setListing] = useState<Listing>();
  const [failure, setFailure] = useState<RequestError>();
  const [isLoading, setLoading] = useState(true);
  /** What `showMore` was last asked to add to. */
  const [base, setBase] = useState<{ search: string; listing: Listing }>();
  const earlier = base?.search === search ? base.listing : undefined;

  useEffect(() => {
    const stale = new AbortController();
    async function load(): Promise<Listing> {
      let page = await fetchListing(search, earlier?.next ?? undefined, stale.signal);
      while (page.shares.length === 0 && page.next !== null) page = await fetchListing(search, page.next, stale.signal);
      return { ...page, shares: [...(earlier?.shares ?? []), ...page.shares] };
    }
    function finish(loaded: Listing | undefined, error?: RequestError): void {
      if (stale.signal.aborted) return;
      if (loaded) setListing(loaded);
      setFailure(error);
      setLoading(false);
    }
    setLoading(true);
    if (!earlier) setBase(undefined);
    const start = () => load().then(finish, (error) => finish(undefined, error));
    const timer = setTimeout(start, listing && !earlier ? TYPING_MS : 0);
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [search, earlier]);

  // A copy, so that a second press after a failure asks again.
  const showMore = () => listing && setBase({ search, listing: { ...listing } });
  return { listing, failure, isLoading, showMore };
}
