import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { type Diagnostic, diagnose, PAGE_START } from "../parser/diagnostic.js";
import { LIMITS } from "../platform/limits.js";
import { quote } from "../platform/text.js";
import { type Compilation, compile } from "./compile.js";
import { rangeOfKey } from "./tool-name.js";

type Verdict =
  | { readonly kind: "admitted"; readonly rank: number }
  | { readonly kind: "malformed" }
  | { readonly kind: "duplicate"; readonly firstPath: string }
  | { readonly kind: "over-limit" };

export interface Candidate extends Compilation {
  readonly verdict: Verdict;
}

/** For each verdict, what the author can do to get the tool served. */
export const REMEDIES: Record<Verdict["kind"], string | undefined> = {
  admitted: undefined,
  malformed: "Mend the errors in its source.",
  duplicate: "Another tool has its name. Rename one of them.",
  "over-limit": `A brain holds at most ${LIMITS.tools} tools, and as many come earlier by path. Remove one of them.`,
};

/** Compiles each page and decides whether it gets a place. The pages must be in code-point order of path. */
export function* admit(pages: Iterable<Page>): Generator<Candidate> {
  const pathsByName = new Map<string, string>();
  const judge = ({ tool }: Compilation): Verdict => {
    if (!tool) return { kind: "malformed" };
    const firstPath = pathsByName.get(tool.name);
    if (firstPath !== undefined) return { kind: "duplicate", firstPath };
    if (pathsByName.size >= LIMITS.tools) return { kind: "over-limit" };
    return { kind: "admitted", rank: pathsByName.set(tool.name, tool.path).size };
  };
  for (const page of pages) {
    const compilation = compile(page);
    yield { ...compilation, verdict: judge(compilation) };
  }
}

/** A candidate's own diagnostics, and why it is not admitted. Only pages that `reader` has are named. */
export function diagnosticsOf(
  { page, name, diagnostics, verdict }: Candidate,
  reader: Reader,
): readonly Diagnostic[] {
  switch (verdict.kind) {
    case "admitted":
    case "malformed":
      return diagnostics;
    case "duplicate": {
      const holder = reader.page(verdict.firstPath) ? quote(verdict.firstPath) : "another page";
      const hint = "rename one of them, or set `tool-name:` in its front matter";
      return [
        diagnose(
          "duplicate-tool",
          rangeOfKey(page, "tool-name"),
          `The name \`${name}\` is taken by ${holder}.`,
          hint,
        ),
        ...diagnostics,
      ];
    }
    case "over-limit": {
      const message = `\`${name}\` is not served: a brain holds at most ${LIMITS.tools} tools, taken in order of path.`;
      const hint = "remove a tool, or put `tool: false` in the front matter of a page that is none";
      return [diagnose("tool-limit", PAGE_START, message, hint), ...diagnostics];
    }
  }
}
