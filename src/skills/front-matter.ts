import { attempt, isEqual } from "es-toolkit";
import {
  type Document,
  isCollection,
  isNode,
  isScalar,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from "yaml";
import * as z from "zod";
import type { Page } from "../brain/page.js";
import { PAGE_START, type Range } from "../parser/diagnostic.js";
import { baseName, folderOf } from "../platform/paths.js";
import type { Hint } from "../platform/suggest.js";
import { formatNumber, quote } from "../platform/text.js";

// A client reads a skill's front matter itself, as strict YAML, and refuses the skill if that differs from what we
// list. So the page's own fields will not do: they are all text, and are recovered from broken YAML.

export interface SkillFields {
  readonly name: string;
  readonly description: string;
  readonly [key: string]: unknown;
}

/** A reason why a skill is not served, and its place in SKILL.md. */
export interface Problem {
  readonly at: Range;
  readonly reason: string;
  readonly hint?: Hint | undefined;
}

export interface SkillFrontMatter {
  /** Absent if there is a problem. */
  readonly fields?: SkillFields;
  readonly problems: readonly Problem[];
  /** The first value that is valid YAML, but which the official client's reader refuses. */
  readonly unportable?: Range | undefined;
}

export const NAME_RULE = "has 1 to 64 lower-case letters from a to z, digits and single hyphens between them";

export function isSkillName(name: string): boolean {
  return name.length <= 64 && /^[a-z\d]+(-[a-z\d]+)*$/.test(name);
}

const text = z.string({
  error: ({ input }) => {
    if (input === undefined) return "is missing";
    return input === null ? "is empty" : "is not text, so put it in quotes";
  },
});

const textUpTo = (limit: number): z.ZodString =>
  text
    .refine((value) => value.trim() !== "", "is empty")
    .refine((value) => [...value].length <= limit, {
      error: ({ input }) =>
        `has ${formatNumber([...String(input)].length)} characters, and the limit is ${formatNumber(limit)}`,
    });

/** The fields that the Agent Skills specification has rules for. Any others are passed on as they are. */
const FIELDS = z.looseObject(
  {
    name: text.refine(isSkillName, `is not valid: a name ${NAME_RULE}`),
    description: textUpTo(1_024),
    compatibility: textUpTo(500).optional(),
    metadata: z.record(z.string(), text, "is not `key: value` lines").optional(),
  },
  "is not `key: value` lines",
);

const FRONT_MATTER = /^---\r?\n((?:[^\n]*\n)*?)---[ \t]*(?:\r?\n|$)/;

export function readSkillFrontMatter(page: Page): SkillFrontMatter {
  const refuse = (reason: string, hint?: Hint, at = PAGE_START): SkillFrontMatter => ({
    problems: [{ at, reason, hint }],
  });
  // The page's parser has guarded against huge and deeply nested front matter.
  if (page.unreadable || page.diagnostics.some(({ code }) => code === "too-large"))
    return refuse("SKILL.md cannot be read");
  if (!page.bytes.toString("latin1").endsWith(Buffer.from(page.stored).toString("latin1")))
    return refuse("SKILL.md is not UTF-8", "save it as UTF-8");
  const [, yaml] = (page.bodyOffset > 0 && FRONT_MATTER.exec(page.stored)) || [];
  if (yaml === undefined)
    return refuse(
      "SKILL.md does not begin with YAML front matter",
      "put `name:` and `description:` between two lines of just `---`",
    );

  const lineCounter = new LineCounter();
  const document = parseDocument(yaml, { lineCounter, prettyErrors: false, logLevel: "error" });
  const rangeOf = (start: number, end: number): Range => {
    const [from, to] = [lineCounter.linePos(start), lineCounter.linePos(end)];
    return { line: from.line + 1, column: from.col, endLine: to.line + 1, endColumn: to.col };
  };
  const rangeAt = (path: readonly PropertyKey[]): Range => {
    const node = document.getIn(path, true);
    return isNode(node) && node.range ? rangeOf(node.range[0], node.range[1]) : PAGE_START;
  };
  const [error] = document.errors;
  if (error)
    return refuse(
      `its front matter is not valid YAML (${error.message})`,
      error.code === "BLOCK_AS_IMPLICIT_KEY" ? "put a value that holds `: ` in quotes" : undefined,
      rangeOf(...error.pos),
    );
  const [, fields] = attempt(() => JSON.parse(JSON.stringify(document.toJS() ?? {})) as SkillFields);
  if (!fields || !isEqual(fields, document.toJS() ?? {}) || Object.hasOwn(fields, "__proto__"))
    return refuse("its front matter has a key or a value that cannot be sent as JSON");

  const problems: Problem[] = (FIELDS.safeParse(fields).error?.issues ?? []).map(({ path, message }) => ({
    at: rangeAt(path),
    reason: `${path.length > 0 ? quote(path.join(".")) : "its front matter"} ${message}`,
  }));
  const folder = baseName(folderOf(page.path));
  if (typeof fields.name === "string" && isSkillName(fields.name) && fields.name !== folder)
    problems.push({
      at: rangeAt(["name"]),
      reason: `its name ${quote(fields.name)} is not that of its folder, ${quote(folder)}`,
      hint: isSkillName(folder) ? { suggestion: folder } : "rename the folder",
    });
  if (problems.length > 0) return { problems };
  const range = firstUnportable(document, yaml)?.range;
  return { fields, problems, unportable: range ? rangeOf(range[0], range[1]) : undefined };
}

/** An anchor, a tag, an indentation indicator such as `|2`, or quotes or brackets that go on over lines. */
function firstUnportable(document: Document, yaml: string): Node | undefined {
  const nodes: Node[] = [];
  visit(document, { Node: (_, node) => void nodes.push(node) });
  return nodes.find((node) => {
    const typed = yaml.slice(node.range?.[0], node.range?.[1]);
    const isEnclosed = isCollection(node) ? node.flow : isScalar(node) && node.type?.startsWith("QUOTE");
    return node.anchor || node.tag || (isEnclosed ? typed.includes("\n") : /^[>|][+-]?\d/.test(typed));
  });
}
