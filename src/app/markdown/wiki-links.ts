import type { Code, Construct, State } from "micromark-util-types";
import type { Processor } from "unified";

declare module "micromark-util-types" {
  interface TokenTypeMap {
    wikiLink: "wikiLink";
  }
}

const EMBED = "!".charCodeAt(0);
const OPENING = "[".charCodeAt(0);
const CLOSING = "]".charCodeAt(0);
const PARENTHESIS = "(".charCodeAt(0);
/** micromark gives line ends as codes below this, and tabs as the two above. */
const FIRST_IN_LINE = -2;

const wikiLink: Construct = {
  tokenize(effects, ok, nok): State {
    const take = (code: Code, next: State): State => {
      effects.consume(code);
      return next;
    };
    const inside: State = (code) => {
      if (code === null || code < FIRST_IN_LINE || code === OPENING) return nok(code);
      return take(code, code === CLOSING ? secondClosing : inside);
    };
    const secondClosing: State = (code) => (code === CLOSING ? take(code, after) : nok(code));
    const after: State = (code) => {
      // `[[1]](url)` is a Markdown link.
      if (code === PARENTHESIS) return nok(code);
      effects.exit("wikiLink");
      return ok(code);
    };
    const secondOpening: State = (code) => (code === OPENING ? take(code, inside) : nok(code));
    const opening: State = (code) => (code === OPENING ? take(code, secondOpening) : nok(code));
    return (code) => {
      effects.enter("wikiLink");
      return code === EMBED ? take(code, opening) : opening(code);
    };
  },
};

/** Reads `[[name]]` and `![[name]]` as a link whose destination is all that was written. */
export function remarkWikiLinks(this: Processor): void {
  const data = this.data();
  data.micromarkExtensions = [
    ...(data.micromarkExtensions ?? []),
    { text: { [EMBED]: wikiLink, [OPENING]: wikiLink } },
  ];
  data.fromMarkdownExtensions = [
    ...(data.fromMarkdownExtensions ?? []),
    {
      enter: {
        wikiLink(token): void {
          const url = this.sliceSerialize(token).replace(/^!/, "").replaceAll("\\|", "|");
          this.enter({ type: "link", url, children: [{ type: "text", value: url }] }, token);
          this.exit(token);
        },
      },
    },
  ];
}
