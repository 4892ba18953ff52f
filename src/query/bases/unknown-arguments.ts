import type { Page } from "../../brain/page.js";
import { nodesOf } from "../../parser/expression.js";
import { didYouMean } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import type { Context, Term } from "../context.js";
import type { Advice } from "../notes.js";
import { nothingUnder } from "../rows/pages.js";
import { isWithinTag } from "../tags.js";
import { folderTest } from "./files.js";
import { propertyKey } from "./properties.js";

/** A mistyped folder, tag or property is false for every row, so each one that no page has is noted. */
export function unknownArguments({ expression }: Term, context: Context): Advice[] {
  return nodesOf(expression).flatMap((node) =>
    node.kind === "method"
      ? node.args.flatMap(
          (arg) =>
            (arg.kind === "literal" && arg.type === "text" && adviceOn(node.name.text, arg.text, context)) ||
            [],
        )
      : [],
  );
}

function adviceOn(method: string, typed: string, context: Context): Advice | undefined {
  const { pages, reader, budget } = context;
  const isOnAPage = (test: (page: Page) => boolean): boolean =>
    pages.some((page) => {
      budget.spend(5);
      return test(page);
    });
  const nowhere = (what: string, namesOf: (page: Page) => readonly string[]): Advice => {
    const names = pages.flatMap(namesOf);
    budget.spend(names.length);
    return { message: `No page has the ${what} ${quote(typed)}.`, hint: didYouMean(typed, new Set(names)) };
  };
  switch (method) {
    case "inFolder": {
      const isInside = folderTest(typed, context);
      return isOnAPage(({ path }) => isInside(path)) ? undefined : nothingUnder(reader, typed);
    }
    case "hasTag":
      return isOnAPage(({ tags }) => tags.some((tag) => isWithinTag(tag, typed)))
        ? undefined
        : nowhere("tag", ({ tags }) => tags.flatMap((tag) => [tag, tag.replace(/\/.*/, "")]));
    case "hasProperty":
      return isOnAPage((page) => propertyKey(page, typed, context) !== undefined)
        ? undefined
        : nowhere("property", ({ fields }) => Object.keys(fields));
    default:
      return undefined;
  }
}
