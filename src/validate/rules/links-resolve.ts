import { setImmediate as nextTurn } from "node:timers/promises";
import { memoize, partition } from "es-toolkit";
import { hasAnchor } from "../../brain/links/anchors.js";
import { pagesSpelledLike } from "../../brain/links/near-pages.js";
import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import { type Diagnostic, diagnose, inPage, type PageDiagnostic } from "../../parser/diagnostic.js";
import { isBlockId } from "../../parser/dialects/logseq.js";
import type { Link } from "../../parser/links.js";
import { append } from "../../platform/multimap.js";
import { didYouMean, type Hint } from "../../platform/suggest.js";
import { nameKey, plural, quote, quoteAll } from "../../platform/text.js";
import type { Rule } from "../rule.js";

/** Each suggestion costs a search, so only this many broken links get one. */
const MAX_SUGGESTIONS = 200;
const LINKS_IN_A_TURN = 1_000;
const MAX_NAMED = 5;

interface LinkProblem extends PageDiagnostic {
  /** Set for a Logseq link to a page that has no file, which is normal in Logseq. */
  readonly unwritten?: string;
}

/** Every link leads to one page or to a file, and its anchor to a heading or block of that page. */
export const linksResolve: Rule = async ({ reader, pages }) => {
  const [unwritten, wrong] = partition(
    await checkLinks(reader, pages),
    (found) => found.unwritten !== undefined,
  );
  return [...wrong, ...summaryOf(unwritten)];
};

function summaryOf(unwritten: readonly LinkProblem[]): PageDiagnostic[] {
  const [first] = unwritten;
  if (!first) return [];
  const spellings = new Map<string, string[]>();
  for (const { unwritten: name = "" } of unwritten) append(spellings, nameKey(name), name);
  const names = [...spellings.values()].sort((a, b) => b.length - a.length).map(([name = ""]) => name);
  const message = `${plural(names.length, "page")} with no file yet, as is usual in Logseq, in ${plural(unwritten.length, "link")}. Most linked: ${quoteAll(names.slice(0, MAX_NAMED))}.`;
  return [inPage(first.path, diagnose("unwritten-pages", first, message))];
}

export async function checkLinks(reader: Reader, pages: readonly Page[]): Promise<LinkProblem[]> {
  const [links, names] = await Promise.all([reader.links(), reader.names()]);
  const otherFiles = reader.otherFiles();
  let suggestionsLeft = MAX_SUGGESTIONS;
  const suggest = memoize((target: string): Hint | undefined => {
    const isAttachment = /\.(?!md$)[a-z]{2,6}$/i.test(target);
    const [near] = !isAttachment && suggestionsLeft-- > 0 ? pagesSpelledLike(target, names) : [];
    return near && { suggestion: near.path };
  });
  const checkAnchor = (link: Link, target: Page): Diagnostic[] => {
    const isKnown = !target.unreadable && !target.diagnostics.some(({ code }) => code === "too-complex");
    if (link.anchor === "" || !isKnown || hasAnchor(target, link.anchor)) return [];
    const headings = target.headings.map(({ text }) => text);
    const hint = suggestionsLeft-- > 0 ? didYouMean(link.anchor, headings) : undefined;
    const message = `${quote(target.path)} has no heading or block ${quote(link.anchor)}.`;
    return [diagnose("broken-anchor", link, message, hint)];
  };
  const check = (link: Link, from: Page): Omit<LinkProblem, "path">[] => {
    const targets = links.targetsOf(link, from);
    const [target] = targets;
    if (targets.length > 1) {
      const paths = quoteAll(targets.slice(0, MAX_NAMED).map(({ path }) => path));
      const message = `${quote(link.target)} could be any of ${paths}.`;
      return [diagnose("ambiguous-link", link, message, "add its folder; until then it means the first")];
    }
    if (target) return checkAnchor(link, target);
    if (link.isTag || otherFiles.targetOf(link, from.path) !== undefined) return [];
    const isLogseqName = from.dialect === "logseq" && link.kind === "wiki";
    if (isLogseqName && isBlockId(link.target))
      return [diagnose("broken-link", link, `No block has the id ${quote(link.target)}.`)];
    const message = `There is no page or file ${quote(link.target)}.`;
    return isLogseqName
      ? [{ ...diagnose("broken-link", link, message), unwritten: link.target }]
      : [diagnose("broken-link", link, message, suggest(link.target))];
  };
  const diagnostics: LinkProblem[] = [];
  let checked = 0;
  for (const page of pages) {
    for (const link of page.links) {
      for (const found of check(link, page)) diagnostics.push({ ...found, path: page.path });
      if (++checked % LINKS_IN_A_TURN === 0) await nextTurn();
    }
  }
  return diagnostics;
}
