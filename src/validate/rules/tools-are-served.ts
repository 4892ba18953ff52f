import { inPage } from "../../parser/diagnostic.js";
import { problemsOf } from "../../tools/admit.js";
import type { Rule } from "../rule.js";

/** Every tool page compiles and has a place. The server's own compiler decides, so the two agree. */
export const toolsAreServed: Rule = ({ reader, candidates }) =>
  candidates.flatMap((candidate) =>
    problemsOf(candidate, reader).map((found) => inPage(candidate.page.path, found)),
  );
