import { isMap, isScalar, isSeq, type ParsedNode } from "yaml";
import type { Page } from "../brain/page.js";
import { PAGE_START, type Range } from "../parser/diagnostic.js";
import { splitFrontMatter } from "../parser/front-matter/split.js";
import { parseYaml } from "../parser/front-matter/yaml.js";
import { fieldRanges } from "../parser/page.js";
import { Locator } from "../parser/ranges.js";
import type { Breach } from "./explain.js";

/** Finds the key or value of a breach in a page. In TOML, or behind an alias, it is the nearest one around it. */
export function breachLocator(page: Page): (breach: Breach) => Range {
  const { text, stored } = page;
  const locator = new Locator(text, stored);
  const topLevel = fieldRanges(page);
  const { between, language } = splitFrontMatter(text) ?? {};
  const yaml = between && language === "yaml" ? text.slice(between.start, between.end) : "";
  const contents = parseYaml(yaml)?.contents;
  return ({ path, at }) => {
    const node = path.length > 1 && contents ? nodeAt(contents, path, at) : undefined;
    if (!node || !between) return topLevel.get(path[0] ?? "")?.[at] ?? PAGE_START;
    const start = between.start + node.range[0];
    return locator.range(start, start + yaml.slice(node.range[0], node.range[1]).trimEnd().length);
  };
}

function nodeAt(node: ParsedNode, [key, ...rest]: Breach["path"], at: Breach["at"]): ParsedNode | undefined {
  if (key === undefined) return node;
  const pair = isMap(node)
    ? node.items.findLast((one) => isScalar(one.key) && one.key.value === key)
    : undefined;
  if (pair && rest.length === 0 && at === "key") return pair.key;
  const inner = isSeq(node) ? node.items[Number(key)] : pair?.value;
  return inner ? nodeAt(inner, rest, at) : undefined;
}
