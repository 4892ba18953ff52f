import { Search } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ListingView } from "../components/listing.js";
import { PageView } from "../components/page.js";
import { Awaited } from "../components/states.js";
import { hrefOf } from "./route.js";
import { useLive } from "./server.js";

const TYPING_PAUSE_MILLISECONDS = 120;

export function SearchPage({ query }: { query: string }): VNode {
  const [typed, setTyped] = useState(query);
  const box = useRef<HTMLInputElement>(null);
  const hits = useLive("search", { query });
  useEffect(() => box.current?.focus(), []);
  useEffect(() => {
    if (document.activeElement !== box.current) setTyped(query);
  }, [query]);
  useEffect(() => {
    // Replacing keeps each letter out of the history, while the way back still finds the search.
    const search = (): void => {
      if (/^#search\b/.test(location.hash)) location.replace(hrefOf("search", { query: typed }));
    };
    const pause = setTimeout(search, TYPING_PAUSE_MILLISECONDS);
    return () => clearTimeout(pause);
  }, [typed]);
  return (
    <>
      <header>
        <h1>Pages</h1>
        <p class="quiet">The same search that Claude uses.</p>
      </header>
      <label class="search">
        <Search />
        <input
          ref={box}
          type="search"
          aria-label="Search the pages"
          placeholder='Words, a question or a "quoted phrase"'
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </label>
      <div aria-busy={hits.isLoading}>
        <Awaited answer={hits}>{(listing) => <ListingView listing={listing} />}</Awaited>
      </div>
    </>
  );
}

export function ReadingPage({ path, heading }: { path: string; heading: string | undefined }): VNode {
  return (
    <Awaited answer={useLive("page", { path })}>
      {(screen) => (
        <PageView screen={screen} heading={heading} extra={<a href={hrefOf("source", { path })}>Source</a>} />
      )}
    </Awaited>
  );
}
