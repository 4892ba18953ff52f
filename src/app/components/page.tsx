import type { VNode } from "preact";
import type { PageScreen, ShownPage } from "../../screens/shapes.js";
import { PageLink } from "./links.js";
import { Entries } from "./listing.js";
import { draw } from "./markup.js";
import { Scope } from "./memory.js";
import { ProseView } from "./prose.js";
import { Remark } from "./states.js";
import { describeChange, formatNumber } from "./wording.js";

function Fields({ fields }: Pick<ShownPage, "fields">): VNode | null {
  if (fields.length === 0) return null;
  return (
    <dl class="fields">
      {fields.map(({ name, label, value }) => (
        <div>
          <dt>{label}</dt>
          <dd>
            <Scope name={`field ${name}`}>{draw(value)}</Scope>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Byline({ page, extra }: { page: ShownPage; extra?: VNode | undefined }): VNode {
  return (
    <p class="byline">
      <span class="path">{page.path}</span> <span>{describeChange(page.change)}</span>
      {extra}
    </p>
  );
}

/** A page as one step of a result. */
export function PageCard({ page }: { page: ShownPage }): VNode {
  return (
    <article class="page frame">
      <header>
        <h2>
          <PageLink to={{ path: page.path }}>{page.title}</PageLink>
        </h2>
        <Byline page={page} />
      </header>
      <Fields fields={page.fields} />
      <ProseView prose={page.body} />
      {page.note && <Remark text={page.note} />}
    </article>
  );
}

interface PageViewProps {
  screen: PageScreen;
  /** Drawn after the path and date. */
  extra?: VNode;
}

export function PageView({ screen, extra }: PageViewProps): VNode {
  const { page, place, backlinks } = screen;
  return (
    <div class="reading">
      <article class="page">
        <header>
          <h1>{page.title}</h1>
          <Byline page={page} extra={extra} />
        </header>
        <Fields fields={page.fields} />
        {page.note && <Remark text={page.note} />}
        <ProseView prose={page.body} place={place} />
      </article>
      <section class="backlinks" aria-label="Backlinks">
        <h2 class="caption">
          Backlinks <span class="badge">{formatNumber(backlinks.total)}</span>
        </h2>
        {backlinks.total > 0 ? <Entries listing={backlinks} /> : <p class="quiet">No page links here.</p>}
      </section>
    </div>
  );
}
