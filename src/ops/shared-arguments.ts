import * as z from "zod";
import type { PageRef } from "../brain/find-page.js";
import { ANY_DAY, resolveSince } from "../parser/dates.js";
import { PAGE_START, type Reporter } from "../parser/diagnostic.js";
import { spanAt, subspan } from "../parser/span.js";
import { plainTemplate } from "../parser/template.js";
import { type Condition, exceedsLimit, parseCondition } from "../parser/view/condition.js";
import { LIMITS } from "../platform/limits.js";
import { withHint } from "../platform/suggest.js";
import { composed } from "../platform/text.js";

export const text = z.string().max(LIMITS.argumentCharacters).overwrite(composed);

export const pageRef = text
  .refine((name) => name.trim() !== "", "give a page's path, name or title.")
  .transform((name): PageRef => ({ name }))
  .describe("The page's path, name or title");

export const cursor = z
  .string()
  .refine((value) => /^\d{0,9}$/.test(value), "give the value that the last result ended with.")
  .transform(Number)
  .optional()
  .describe("From a result that was cut, to get the rest");

export function limit(preset: number): z.ZodDefault<z.ZodInt> {
  return z.int().min(1).default(preset);
}

function readConditions(given: string | string[], context: z.RefinementCtx): Condition[] {
  const refuse = (message: string): void => context.addIssue({ code: "custom", message });
  const report: Reporter = (_, message, hint) => refuse(withHint(message, hint));
  const sources = [given].flat().filter(Boolean);
  // A direct call has no inputs, so braces in it are text.
  const conditions = sources
    .slice(0, LIMITS.conditions + 1)
    .flatMap(
      (source) =>
        parseCondition(subspan(spanAt(source, PAGE_START), 0), report, (value) =>
          plainTemplate(value.text, value),
        ) ?? [],
    );
  if (exceedsLimit(conditions)) refuse(`give at most ${LIMITS.conditions} conditions, which is the limit.`);
  return conditions;
}

export const pageFilters = {
  prefix: text.optional().describe("Only paths that start with this, such as projects/acme/"),
  since: text
    .refine(
      (value) => value === "" || resolveSince(value, ANY_DAY),
      "give a date such as 2026-03-01, a number of days, `7d` or `2w`.",
    )
    .optional()
    .describe("Only pages changed since a date (2026-03-01), or in the last 7d or 2w"),
  author: text
    .optional()
    .describe("Only pages last changed by this person, or with since, changed by them at all"),
  where: z
    .union([text, z.array(text).meta({ maxItems: LIMITS.conditions })])
    .transform(readConditions)
    .optional()
    .describe(
      'Conditions that must all hold: ["status = open or due < today+7d", "tags contains x", "owner missing"]',
    ),
};

export type PageFilters = z.output<z.ZodObject<typeof pageFilters>>;
