import type { ElementContent, Literal, Root, RootContent } from "hast";
import rehypeRaw from "rehype-raw";
import rehypeSanitize, { type Options as Schema } from "rehype-sanitize";
import { unified } from "unified";

/** HTML as it was typed, which rehype-raw parses in its place. */
interface Raw extends Literal {
  type: "raw";
}

declare module "hast" {
  interface ElementContentMap {
    typedHtml: Raw;
  }
  interface RootContentMap {
    typedHtml: Raw;
  }
}

/** These hold nothing, or end where the next begins, so they add no depth. */
const FLAT_TAGS = new Set("br wbr hr img p li dt dd tr td th thead tbody tfoot".split(" "));
const HARMLESS_TAGS = new Set([
  ...FLAT_TAGS,
  ..."a abbr b big cite code del em font i ins kbd mark q s samp small span strike strong sub sup tt u var".split(
    " ",
  ),
  ..."blockquote caption center details div dl figcaption figure ol pre summary table ul".split(" "),
  ..."h1 h2 h3 h4 h5 h6".split(" "),
]);

/** No styles, classes or handlers. An address is only read, and never reaches the app as it is. */
const SCHEMA: Schema = {
  tagNames: [...HARMLESS_TAGS, "section", "callout", "slot"],
  attributes: {
    "*": ["id", "title", "align", "dataLine"],
    a: ["href", "name"],
    callout: ["type", "dataFold"],
    details: ["open"],
    img: ["src", "alt", "width"],
    ol: ["start"],
    slot: ["dataIndex"],
    td: ["colSpan", "rowSpan"],
    th: ["colSpan", "rowSpan"],
  },
  clobber: [],
  protocols: {},
};

const sanitizer = unified().use(rehypeSanitize, SCHEMA).freeze();
const rawSanitizer = unified().use(rehypeRaw).use(rehypeSanitize, SCHEMA).freeze();

const MAX_TAGS = 10_000;
const MAX_DEPTH = 32;
const TAG = /<(\/?)([a-z][a-z\d]*)(?:\s[^<>]*)?\/?>|</gi;

/** Takes the HTML that is typed in one text, in order, and makes the tree that holds it safe. */
export class HtmlFilter {
  readonly #open: string[] = [];
  #count = 0;
  #hasRaw = false;

  /**
   * Leaves harmless tags to the sanitizer, and makes text of all others, which it would drop:
   * `List<String>` and `<your name>` are words.
   */
  raw(typed: string): ElementContent {
    this.#hasRaw = true;
    const value = typed.replace(TAG, (tag, slash?: string, name = "") =>
      this.#isAllowed(tag, slash === "/", name.toLowerCase()) ? tag : `&lt;${tag.slice(1)}`,
    );
    return { type: "raw", value };
  }

  sanitize(children: ElementContent[]): RootContent[] {
    const root: Root = { type: "root", children };
    return (this.#hasRaw ? rawSanitizer : sanitizer).runSync(root).children;
  }

  #isAllowed(tag: string, isClosing: boolean, name: string): boolean {
    const open = this.#open;
    if (!HARMLESS_TAGS.has(name) || /\son\w+\s*=/i.test(tag) || ++this.#count > MAX_TAGS) return false;
    if (FLAT_TAGS.has(name)) return true;
    if (!isClosing) return open.length < MAX_DEPTH && open.push(name) > 0;
    return open.includes(name) && open.splice(open.lastIndexOf(name), 1).length > 0;
  }
}
