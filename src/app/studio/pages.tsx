import { Search } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Destination, PageScreen } from "../../screens/shapes.js";
import { ChangeEntries, ChangesView } from "../components/changes.js";
import { ListingView } from "../components/listing.js";
import { Scope, useRemembered } from "../components/memory.js";
import { PageView } from "../components/page.js";
import { Awaited } from "../components/states.js";
import { useSettled } from "../components/use-settled.js";
import { hrefOf, replaceHref } from "./route.js";
import { useLive } from "./server.js";

export function SearchPage({ query: first }: { query: string }): VNode {
  const [typed, setTyped] = useState(first);
  const query = useSettled(typed);
  const box = useRef<HTMLInputElement>(null);
  const hits = useLive("search", { query });
  useEffect(() => box.current?.focus({ preventScroll: true }), []);
  const type = (text: string): void => {
    setTyped(text);
    // Replacing keeps each letter out of the history, while the way back still finds the search.
    replaceHref(hrefOf("search", { query: text }));
  };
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
          placeholder='Words, a "quoted phrase" or a /pattern/'
          value={typed}
          onInput={({ currentTarget }) => type(currentTarget.value)}
        />
      </label>
      <div aria-busy={hits.isLoading || typed !== query}>
        <Awaited answer={hits}>{(listing) => <ListingView listing={listing} />}</Awaited>
      </div>
    </>
  );
}

export function ReadingPage({ to }: { to: Destination }): VNode {
  const { path } = to;
  const linksOf = ({ hasSource }: PageScreen): VNode => (
    <>
      {hasSource && <a href={hrefOf("source", { path })}>Source</a>}
      <a href={hrefOf("history", { path })}>History</a>
    </>
  );
  return (
    <Awaited answer={useLive("page", to)}>
      {(screen) => <PageView screen={screen} extra={linksOf(screen)} />}
    </Awaited>
  );
}

function earlierIn(path: string): (cursor: number) => VNode {
  return (cursor) => (
    <Scope name={`from ${cursor}`}>
      <EarlierChanges path={path} cursor={cursor} />
    </Scope>
  );
}

function EarlierChanges({ path, cursor }: { path: string; cursor: number }): VNode {
  const [isWanted, setWanted] = useRemembered("wanted", false);
  const answer = useLive("history", isWanted ? { path, cursor } : undefined);
  if (!isWanted) {
    return (
      <button type="button" class="more" onClick={() => setWanted(true)}>
        Show earlier changes
      </button>
    );
  }
  return (
    <Awaited answer={answer}>
      {(history) =>
        history.kind === "changes" && <ChangeEntries changes={history} drawEarlier={earlierIn(path)} />
      }
    </Awaited>
  );
}

export function HistoryPage({ path }: { path: string }): VNode {
  return (
    <>
      <header>
        <h1>History</h1>
        <p class="path quiet">{path}</p>
      </header>
      <Awaited answer={useLive("history", { path })}>
        {(history) =>
          history.kind === "changes" ? (
            <ChangesView changes={history} drawEarlier={earlierIn(path)} />
          ) : (
            <ListingView listing={history} />
          )
        }
      </Awaited>
    </>
  );
}
