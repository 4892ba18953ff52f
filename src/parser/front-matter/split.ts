import matter from "gray-matter";
import type { Offsets } from "../ranges.js";

/** JSON is YAML too. `other` stands for any name that follows the `---`, such as `js`. */
type Language = "yaml" | "toml" | "other";

/** Reads the stretch between the two delimiter lines. */
export type Engine<Data> = (between: Offsets) => Data;

/** How a page is divided. Offsets are in its clean text. */
interface Split<Data> {
  /** The first line: `---`, `+++`, or `---` and a language. */
  readonly opening: string;
  readonly language: Language;
  /** The lines between the delimiters, without the last line end. Absent if the front matter is never closed. */
  readonly between: Offsets | undefined;
  /** 0 if it is never closed. */
  readonly bodyOffset: number;
  /** What the language's engine gave. None is called for front matter that is open, or has only comments. */
  readonly data: Data | undefined;
}

const USUAL_LENGTH = 600;
const OPENING = /^(?:---[ \t]*([a-z]*)|\+\+\+)(?=\n|$)/i;

/** The one place that says where front matter is. Gives nothing for clean text that opens none. */
export function splitFrontMatter<Data = never>(
  text: string,
  engines: Partial<Record<Language, Engine<Data>>> = {},
): Split<Data> | undefined {
  const [opening, name = "toml"] = OPENING.exec(text) ?? [];
  if (opening === undefined) return undefined;
  const language = /^(ya?ml|json)?$/i.test(name) ? "yaml" : /^toml$/i.test(name) ? "toml" : "other";
  const engine = engines[language];
  // gray-matter copies all that it is given, and most front matter is short.
  const head = text.slice(0, text.indexOf("\n", USUAL_LENGTH) + 1 || undefined);
  const closed = split(head, opening, language, engine) ?? split(text, opening, language, engine);
  const bodyOffset = closed ? Math.min(closed.between.end + "\n---\n".length, text.length) : 0;
  return { opening, language, between: closed?.between, bodyOffset, data: closed?.data };
}

/** Gives nothing if the text has no closing line. */
function split<Data>(
  text: string,
  opening: string,
  language: Language,
  engine: Engine<Data> | undefined,
): { between: Offsets; data: Data | undefined } | undefined {
  const delimiter = opening.slice(0, 3);
  // gray-matter takes quadratic time over a run of blank lines, so it sees dots for those.
  const rest = `${text.slice(opening.length)}\n`.replace(/[\n\u2028\u2029]\s{64,}(?=\s)/g, (run) =>
    ".".repeat(run.length),
  );
  const locate = ({ length }: string): Offsets | undefined =>
    length < rest.length
      ? { start: opening.length + Math.min(length, 1), end: opening.length + length }
      : undefined;
  const parse = (block: string): { read: Data | undefined } => {
    const between = locate(block);
    return { read: between && engine?.(between) };
  };
  // It would run `---js` as code, so it never sees the page's own opening line. With options, it caches nothing.
  const file = matter(delimiter + rest, {
    // With its line end, the closing delimiter is not found at the start of a longer line.
    delimiters: [delimiter, `${delimiter}\n`],
    language,
    engines: { [language]: parse },
  });
  const between = locate(file.matter);
  return between && { between, data: file.data.read };
}
