import { describeType } from "../builtin.js";
import { type Context, oncePerQuery } from "../context.js";
import { RowError } from "../notes.js";
import type { Row } from "../rows/row.js";
import { type Entries, MISSING, toValue, type Value } from "../value.js";
import { partOfDate, partOfDuration } from "./dates.js";
import { homeOf, linkToPage } from "./links.js";
import { pageRecord } from "./pages.js";
import { LazyEntries, layerOf, type RecordValue, recordOf } from "./records.js";

// What a name means in a row, and what follows a dot.

const GROUP_LAYERS = [
  layerOf<NonNullable<Row["group"]> & { readonly context: Context }>({
    key: ({ key }) => key,
    rows: ({ members, context }) => members.map((member) => rowRecord(member, context)),
  }),
];

const groupEntries = oncePerQuery(
  (group: NonNullable<Row["group"]>, context) => new LazyEntries({ ...group, context }, GROUP_LAYERS),
);

function ownEntries({ group, fields }: Row, context: Context): Entries | undefined {
  return group ? groupEntries(group, context) : fields?.(context);
}

/** What commands gave the row outranks its own fields, and those outrank its page's. */
export function fieldOfRow(row: Row, name: string, context: Context): Value | undefined {
  const { computed, page } = row;
  return (
    computed?.get(name) ??
    ownEntries(row, context)?.get(name) ??
    (page && pageRecord(page, context).entries.get(name))
  );
}

/** What the first column shows: a link to the page, or a group's key. */
export function idOf({ group, page }: Row): Value {
  return group?.key ?? toValue(page && linkToPage(page));
}

/** Rows are ordered by when they were first met. */
const rowNumbers = oncePerQuery((): Map<Row, number> => new Map());

function rowRecord(row: Row, context: Context): RecordValue {
  const { computed, page, item } = row;
  const ofPage = page && pageRecord(page, context);
  if (ofPage && !computed && !item) return ofPage;
  context.budget.spend(5);
  const parts = (): (Entries | undefined)[] => [computed, ownEntries(row, context), ofPage?.entries];
  const numbers = rowNumbers(undefined, context);
  if (!numbers.has(row)) numbers.set(row, numbers.size);
  return recordOf(
    `row ${String(numbers.get(row)).padStart(16, "0")}`,
    item ? toValue(item.text) : idOf(row),
    {
      keys: () => new Set(parts().flatMap((entries) => [...(entries?.keys() ?? [])])),
      get: (name) => fieldOfRow(row, name, context),
    },
  );
}

export function nameValue(name: string, row: Row, context: Context): Value {
  if (name === "row") return rowRecord(row, context);
  if (name !== "this") return fieldOfRow(row, name, context) ?? MISSING;
  const home = context.reader.page(homeOf(context));
  return home ? pageRecord(home, context) : MISSING;
}

export function memberValue(object: Value, key: Value, context: Context): Value {
  if (object.type === "missing" || key.type === "missing") return MISSING;
  if (key.type === "text") {
    if (object.type === "text") throw new RowError("text has no fields", object.value);
    return namedMember(object, key.value, context);
  }
  if (key.type === "number" && object.type === "list") return object.items[key.value] ?? MISSING;
  if (key.type === "number" && object.type === "text") return toValue(object.value[key.value]);
  throw new RowError(`${describeType(key.type)} cannot index ${describeType(object.type)}`);
}

function namedMember(object: Value, name: string, context: Context): Value {
  switch (object.type) {
    case "map":
      return object.entries.get(name) ?? MISSING;
    case "link":
      return (object.page && pageRecord(object.page, context).entries.get(name)) ?? MISSING;
    case "list":
      return {
        type: "list",
        items: object.items
          .filter(({ type }) => type !== "text")
          .map((item) => namedMember(item, name, context)),
      };
    case "date":
      return toValue(partOfDate(object, name));
    case "duration":
      return toValue(partOfDuration(object, name));
    default:
      return MISSING;
  }
}
