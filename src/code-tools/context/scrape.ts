import { lookup } from "node:dns/promises";
import { MIMEType } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { Readability } from "@mozilla/readability";
import sniffEncoding from "html-encoding-sniffer";
import { parseHTML } from "linkedom";
import { parse, serialize } from "parse5";
import { publicAddresses } from "../../platform/address-guard.js";
import { type Admit, type Download, download } from "../../platform/download.js";
import { RequestError } from "../../platform/errors.js";
import { reasonOf } from "../../platform/response-body.js";
import { withDeadline } from "../deadline.js";
import { CODE_LIMITS } from "../limits.js";

/** A field that the web page lacks is empty. */
interface Article {
  readonly title: string;
  readonly content: string;
  readonly description: string;
  readonly author: string;
  readonly publishedAt: string;
  readonly siteName: string;
  readonly image: string;
  readonly url: string;
}

const WEB_PAGE = {
  accept: "text/html, application/xhtml+xml, text/*;q=0.8",
  maxBytes: CODE_LIMITS.scrapeBytes,
  maxRedirects: CODE_LIMITS.redirects,
};
const BLOCKS = "p, div, li, tr, br, pre, blockquote, h1, h2, h3, h4, h5, h6, dt, dd, figcaption";

export async function scrape(address: string, allowsPrivate: boolean): Promise<Article> {
  const admit: Admit = async (host) => {
    const addresses = await lookup(host, { all: true });
    return allowsPrivate ? addresses : publicAddresses(host, addresses, ", which needs `--scrape-private`");
  };
  try {
    const deadline = { seconds: CODE_LIMITS.scrapeSeconds, what: "The download" };
    return articleIn(
      await withDeadline(deadline, (signal) => download(new URL(address), { ...WEB_PAGE, admit, signal })),
    );
  } catch (error) {
    throw new RequestError(`${address} could not be read. ${reasonOf(error)}`);
  }
}

function articleIn({ url, contentType, bytes }: Download): Article {
  const { essence, params } = new MIMEType(contentType);
  if (!/^text\/|[/+](xml|json)$/.test(essence))
    throw new RequestError(`It is ${essence}, and not a web page.`);
  const hints = { transportLayerEncodingLabel: params.get("charset") ?? "", defaultEncoding: "UTF-8" };
  const text = legacyHookDecode(bytes, sniffEncoding(bytes, hints).toLowerCase());
  const isHtml = essence.includes("html");

  // linkedom does not mend loose HTML as a browser does, so parse5 does that first.
  const { document } = parseHTML(serialize(parse(isHtml ? text : "")));
  const image = document
    .querySelector('meta[property="og:image"], meta[name="twitter:image"]')
    ?.getAttribute("content");
  const title = document.querySelector("title")?.textContent;
  const article = new Readability(document, { serializer: textOf }).parse();
  return {
    title: article?.title || title || "",
    content: isHtml ? (article?.content ?? "") : text,
    description: article?.excerpt ?? "",
    author: article?.byline ?? "",
    publishedAt: article?.publishedTime ?? "",
    siteName: article?.siteName ?? "",
    image: image && URL.canParse(image, url.href) ? new URL(image, url).href : "",
    url: url.href,
  };
}

interface Block {
  readonly textContent: string;
  querySelectorAll(selectors: string): Iterable<{ after(text: string): void }>;
}

/** An element's text with its paragraphs and cells kept apart, also where the HTML has no space between them. */
function textOf(element: Block): string {
  for (const cell of element.querySelectorAll("td, th")) cell.after(" ");
  for (const block of element.querySelectorAll(BLOCKS)) block.after("\n\n");
  return element.textContent.replace(/\s+/g, (gap) => (gap.split("\n").length > 2 ? "\n\n" : " ")).trim();
}
