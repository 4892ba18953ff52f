import type { Page } from "../brain/page.js";
import { MILLISECONDS_IN_DAY } from "../parser/dates.js";
import type { Context } from "./context.js";
import type { DateValue } from "./value.js";

/** The time of day on the reader's day, which a test of a tool can fix. It stands still for a call. */
export function nowIn({ reader, clock }: Context): DateValue {
  const timeOfDay = clock.dateAt(reader.now).clock % MILLISECONDS_IN_DAY;
  return { type: "date", clock: Date.parse(reader.today) + timeOfDay, hasTime: true };
}

export function modifiedAt(page: Page, context: Context): DateValue {
  return context.clock.dateAt(Math.floor(lastChangeTime(page, context)));
}

export function createdAt(page: Page, context: Context): DateValue {
  const committed = context.past.firstCommitAt(page);
  const changed = committed ?? lastChangeTime(page, context);
  if (committed === undefined && changed < page.createdAt)
    context.notes.add(
      "A file that was copied or cloned has lost its time of creation, so its last change is used.",
    );
  return context.clock.dateAt(Math.floor(Math.min(page.createdAt, changed)));
}

/** In a clone every file is as old as the clone, so a commit says more. */
function lastChangeTime(page: Page, { history }: Context): number {
  return history.checkoutOf(page.path) ? history.lastChange(page).time : page.modifiedAt;
}
