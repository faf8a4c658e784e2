/** A member's shares, with a search. The URL's `#q=WORDS` keeps the search for the Back button. */

import { useState } from "preact/hooks";
import { plural } from "../../../base/plural.ts";
import { type ListingItem, MAX_SEARCH_LENGTH } from "../../listing.ts";
import { Icon, IconButton, toggleTheme } from "../shared/icon.tsx";
import { signOut } from "./api.ts";
import { SignedOut } from "./sign-in.tsx";
import { useListing } from "./use-listing.ts";

const localTime = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function ShareRow({ share }: { share: ListingItem }) {
  const { id, title, context, owner, own, live, events, createdAt, expiresAt, excerpt } = share;
  const expiry = expiresAt ? [`expires ${localTime(expiresAt)}`] : [];
  const facts = [own ? "You" : owner, localTime(createdAt), ...context, plural(events, "event"), ...expiry];
  return (
    <li>
      <a href={`s/${id}`}>
        <span class="heading">
          <b dir="auto">{title}</b>
          {live && <span class="badge good">Live</span>}
          {share.private ? <span class="badge">Private</span> : <span class="badge warn">Public link</span>}
        </span>
        {excerpt && <q>{excerpt}</q>}
        <span class="facts">
          {facts.map((fact) => (
            <bdi>{fact}</bdi>
          ))}
        </span>
      </a>
    </li>
  );
}

function NoShares({ search }: { search: string }) {
  if (search.trim()) return <p class="empty">No share matches “{search.trim()}”.</p>;
  return (
    <p class="empty">
      Nothing is shared yet. Start with <code>trec share --private</code>
    </p>
  );
}

export function ShareList() {
  const [search, setSearch] = useState(new URLSearchParams(location.hash.slice(1)).get("q") ?? "");
  const [signOutFailure, setSignOutFailure] = useState<Error>();
  const { listing, failure, isLoading, showMore } = useListing(search);
  if (failure?.code === "not_member") return <SignedOut />;
  const problem = signOutFailure ?? failure;
  const alert = problem && (
    <p class="problem bad" role="alert">
      {problem.message}
    </p>
  );
  if (!listing) return <main aria-busy={isLoading}>{alert}</main>;

  function changeSearch(text: string): void {
    setSearch(text);
    history.replaceState(null, "", text ? `#${new URLSearchParams({ q: text })}` : location.pathname);
  }
  const { member, shares, next } = listing;
  return (
    <>
      <header class="toolbar">
        <h1>Shares</h1>
        <p class="subject">
          Signed in as <bdi>{member.name}</bdi>
        </p>
        <div class="tools">
          <label class="search">
            <Icon name="search" />
            <input
              type="search"
              aria-label="Search titles, prompts, folders, branches and owners"
              placeholder="Search titles and prompts"
              maxLength={MAX_SEARCH_LENGTH}
              value={search}
              onInput={(event) => changeSearch(event.currentTarget.value)}
            />
          </label>
          <IconButton icon="theme" label="Light or dark" onClick={toggleTheme} />
          {member.canSignOut && (
            <button
              type="button"
              class="tool"
              onClick={() => signOut().then(() => location.replace("./"), setSignOutFailure)}
            >
              Sign out
            </button>
          )}
        </div>
      </header>
      <main aria-busy={isLoading}>
        {alert}
        <ul class="shares">
          {shares.map((share) => (
            <ShareRow key={share.id} share={share} />
          ))}
        </ul>
        {shares.length === 0 && !isLoading && <NoShares search={search} />}
        {next !== null && (
          <button type="button" class="tool more" disabled={isLoading} onClick={showMore}>
            Show more
          </button>
        )}
      </main>
    </>
  );
}
