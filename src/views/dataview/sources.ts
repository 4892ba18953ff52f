import { difference, intersection, union } from "es-toolkit";
import { pagesAtPath } from "../../brain/find-page.js";
import type { Page } from "../../brain/page.js";
import type { Source } from "../../parser/dataview/source.js";
import { RequestError } from "../../platform/errors.js";
import { didYouMean } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import type { Context } from "../../query/context.js";
import { linksIn, pagesLinkingTo, typedLink } from "../../query/dataview/links.js";
import { tagsOf } from "../../query/dataview/pages.js";
import { nothingUnder, underTest } from "../../query/rows/pages.js";
import { isWithinTag, withParents } from "../../query/tags.js";

/** The pages that `FROM` names. `isExcluded` is set under a `-`, where finding none is no typo. */
export function pagesFrom(source: Source, context: Context, isExcluded = false): readonly Page[] {
  context.budget.spend(context.pages.length);
  switch (source.kind) {
    case "tag":
      return tagged(source.tag, context, isExcluded);
    case "path":
      return atPath(source.path, context);
    case "incoming":
      return linkingTo(source.link, context);
    case "outgoing":
      return linkedFrom(source.link, context);
    case "not":
      return difference(context.pages, pagesFrom(source.source, context, !isExcluded));
    case "chain":
      return source.rest.reduce(
        (pages, next) =>
          (next.operator === "and" ? intersection : union)(
            pages,
            pagesFrom(next.source, context, isExcluded),
          ),
        pagesFrom(source.first, context, isExcluded),
      );
  }
}

/** With this tag or one nested in it, in any letter case. */
function tagged(tag: string, { pages, notes, budget }: Context, isExcluded: boolean): Page[] {
  budget.spend(pages.length * 4);

  const found = pages.filter((page) => tagsOf(page).some((own) => isWithinTag(own, tag)));
  if (found.length === 0 && !isExcluded)
    notes.addAdvice({
      message: `No page has the tag ${quote(`#${tag}`)}.`,
      hint: didYouMean(`#${tag}`, new Set(pages.flatMap(tagsOf).flatMap(withParents))),
    });
  return found;
}

/** A folder outranks a page of the same name. */
function atPath(path: string, { reader, pages, notes }: Context): Page[] {
  const isUnder = underTest(reader, path);
  const inFolder = pages.filter((page) => isUnder(page.path));
  const found = inFolder.length > 0 ? inFolder : pagesAtPath(reader, path);
  if (found.length === 0) notes.addAdvice(nothingUnder(reader, path));
  return found;
}

/** A page that is not yet written is known by its name. */
function linkingTo(typed: string, context: Context): readonly Page[] {
  const { page, target } = typedLink(typed, context.home, context);
  if (page) return pagesLinkingTo(page, context);
  return context.links.backlinksOfName(target);
}

function linkedFrom(typed: string, context: Context): Page[] {
  const { page, target } = typedLink(typed, context.home, context);
  if (!page) throw new RequestError(`There is no page ${quote(target)} for \`outgoing\`.`);
  const toOthers = page.links.filter((link) => link.target !== "");
  return [...new Set(linksIn(toOthers, page, context).flatMap((link) => link.page ?? []))];
}
