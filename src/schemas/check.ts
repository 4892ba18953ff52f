import { setImmediate as nextTurn } from "node:timers/promises";
import { once } from "es-toolkit";
import type { Page } from "../brain/page.js";
import { diagnose, inPage, PAGE_START, type PageDiagnostic } from "../parser/diagnostic.js";
import { messageOf } from "../platform/text.js";
import { compileSchema } from "./compile.js";
import { breachLocator } from "./locate.js";
import type { SchemaSetting } from "./settings.js";
import { withinTimeLimit } from "./time-limit.js";

// This loads Ajv, so it is imported only where a schema covers a page.

export interface SchemaDiagnostic {
  readonly diagnostic: PageDiagnostic;
  /** As a breach's. A schema that cannot be used has none. */
  readonly rule: string | undefined;
}

const TURN_MILLISECONDS = 10;

/** How these pages break one schema. If it cannot be used, that is said once, on the first page that it fails on. */
export async function checkAgainst(
  setting: SchemaSetting,
  pages: readonly Page[],
): Promise<SchemaDiagnostic[]> {
  const compiled = compileSchema(setting);
  if (typeof compiled === "string") return pages.slice(0, 1).map((page) => unusable(page, compiled));
  const found: SchemaDiagnostic[] = [];
  let next = 0;
  // Setting the time limit costs more than checking a page, so one is set for many.
  const checkSome = (): void => {
    for (
      const end = performance.now() + TURN_MILLISECONDS;
      next < pages.length && performance.now() < end;
      next++
    ) {
      const page = pages[next] as Page;
      const locator = once(() => breachLocator(page));
      for (const breach of compiled.breachesOf(page)) {
        const diagnostic = diagnose("schema-breach", locator()(breach), breach.message, breach.hint);
        found.push({ diagnostic: inPage(page.path, diagnostic), rule: breach.rule });
      }
    }
  };
  try {
    for (; next < pages.length; await nextTurn()) withinTimeLimit(checkSome);
    return found;
  } catch (error) {
    return [
      ...found,
      ...pages
        .slice(next, next + 1)
        .map((page) => unusable(page, `${messageOf(error)} here, and no further page is tried`)),
    ];
  }
}

function unusable({ path }: Page, reason: string): SchemaDiagnostic {
  const message = `This page's schema cannot be used: ${reason}.`;
  return { diagnostic: inPage(path, diagnose("bad-schema", PAGE_START, message)), rule: undefined };
}
