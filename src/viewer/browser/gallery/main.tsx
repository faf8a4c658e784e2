/** The gallery: captures by folder, a search, and a viewer. The URL's `#PATH` names the open capture. */

import { useMemo, useRef, useState } from "preact/hooks";
import type { GalleryItem, PageAbout } from "../../stills-data.ts";
import { useHash } from "../player/clip-page.tsx";
import { Icon } from "../shared/icon.tsx";
import { Bar, Footer, startPage, useKeys } from "../stills/still.tsx";
import { Card, focusCard, hashOf, moveAmongCards, Viewer } from "./card.tsx";
import "./gallery.css";

const KEYS = { "/": "search", "← → ↑ ↓": "move", Enter: "open", Esc: "close" };

const folderOf = ({ path }: GalleryItem) => path.slice(0, path.lastIndexOf("/") + 1);

function Gallery({ items, about }: { items: GalleryItem[]; about: PageAbout }) {
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState("");
  const texts = useMemo(() => items.map(({ path, text }) => `${path}\n${text}`.toLowerCase().normalize()), [items]);
  const words = useMemo(() => query.toLowerCase().normalize().split(/\s+/).filter(Boolean), [query]);
  const found = useMemo(() => items.filter((_, i) => words.every((word) => texts[i]?.includes(word))), [words]);
  const hash = useHash();
  const open = hash.length > 1 ? items.find((item) => hashOf(item) === hash) : undefined;

  const step = (by: number) => {
    const next = open && found[found.indexOf(open) + by];
    if (next) location.replace(hashOf(next));
  };
  const close = () => {
    // Setting an empty hash would scroll to the top.
    history.replaceState(null, "", location.pathname + location.search);
    dispatchEvent(new HashChangeEvent("hashchange"));
    if (open) focusCard(open);
  };
  useKeys(
    open
      ? { ArrowLeft: () => step(-1), ArrowRight: () => step(1) }
      : { "/": () => input.current?.select(), ...moveAmongCards },
  );

  const total = `${items.length} ${items.length === 1 ? "capture" : "captures"}`;
  const sections = useMemo(
    () =>
      [...Map.groupBy(found, folderOf)].map(([folder, own]) => (
        <section key={folder}>
          {folder && (
            <h2>
              {folder} <small>{own.length}</small>
            </h2>
          )}
          <div class="cards">
            {own.map((item) => (
              <Card key={item.path} item={item} words={words} />
            ))}
          </div>
        </section>
      )),
    [found],
  );
  return (
    <>
      <Bar title={about.title} status={words.length > 0 ? `${found.length} of ${total}` : total}>
        <label class="search">
          <Icon name="search" />
          <input
            ref={input}
            type="search"
            aria-label="Search names and screen text"
            placeholder="Search names and screen text"
            onInput={(event) => setQuery(event.currentTarget.value)}
            onKeyDown={(event) => {
              if (!["Enter", "ArrowDown"].includes(event.key) || !found[0]) return;
              event.preventDefault();
              focusCard(found[0]);
            }}
          />
        </label>
      </Bar>
      <main>
        {sections}
        {found.length === 0 && <p class="empty">No name or screen has “{query.trim()}”.</p>}
      </main>
      <Footer leftOut={about.leftOut} keys={Object.entries(KEYS)} />
      {open && <Viewer item={open} at={found.indexOf(open)} count={found.length} onStep={step} onClose={close} />}
    </>
  );
}

void startPage<GalleryItem, PageAbout>((items, about) => <Gallery items={items} about={about} />);
