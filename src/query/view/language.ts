import type { Page } from "../../brain/page.js";
import { type Change, isSamePerson } from "../../history/change.js";
import { type Day, resolveDay } from "../../parser/dates.js";
import type { Range } from "../../parser/diagnostic.js";
import { type Expression, nodesOf } from "../../parser/expression.js";
import { rangeOver } from "../../parser/span.js";
import { builtin } from "../builtin.js";
import { dateOfDay } from "../clock.js";
import type { Context, Term } from "../context.js";
import { fieldOf } from "../fields.js";
import { lastChangeOf } from "../file-fields.js";
import { formatValue } from "../format.js";
import type { Language } from "../language.js";
import { readLink, readScalar } from "../read-value.js";
import { linkToRow } from "../rows/row.js";
import { withParents } from "../tags.js";
import { leavesOf, MISSING } from "../value.js";
import { identities } from "./equality.js";
import { checkGrouping } from "./grouping.js";
import { isAmong } from "./membership.js";
import { misreadValues } from "./misread-values.js";
import { operators } from "./operators.js";
import { checkOrder, ordering } from "./order.js";

/** The meaning of fields and conditions in views, `list_pages` and `search_pages`. */
const viewLanguage: Language = {
  literal(type, text, context) {
    const { reader, home } = context;
    if (type === "date") return dateOfDay(resolveDay(text, reader.today) ?? reader.today);
    return readLink(text, home, context) ?? readScalar(text, context);
  },
  name: (name, { row, context }) => fieldOf(row, name, context) ?? MISSING,
  member: () => MISSING,
  operators,
  // No text parses to these. A view's title, its conditions on tags and the arguments of the lists are lowered to them.
  functions: {
    title: builtin([], ({ row }) => row.title),
    link: builtin([], ({ row }) => linkToRow(row)),
    isAmong,
    lineLink: builtin([], ({ row }) => {
      const link = linkToRow(row);
      return link.type === "link" ? { ...link, label: `line ${row.line}` } : link;
    }),
    withParents: builtin(["any"], (tags) =>
      leavesOf(tags).flatMap((tag) => withParents(formatValue(tag).replace(/^#/, ""))),
    ),
    changeDay: builtin([], ({ row, context }) => row.page && Date.parse(lastChangeOf(row.page, context).day)),
    // What orders the changes of one day.
    changeTime: builtin([], ({ row, context }) => row.page && lastChangeOf(row.page, context).time),
    changedSince: builtin(["any"], (day, { row, context }) =>
      Boolean(row.page && changeSince(row.page, formatValue(day), context)),
    ),
    // Whether that person changed it last, or, given a day, from then on.
    changedBy: builtin(["any", "any?"], (name, day, { row, context }) => {
      const change =
        row.page &&
        (day ? changeSince(row.page, formatValue(day), context) : lastChangeOf(row.page, context));
      return change?.authors.some((author) => isSamePerson(author, formatValue(name))) ?? false;
    }),
  },
  methods: {},
  isTruthy: (value) => value.type === "boolean" && value.value,
  ordering,
  checkOrder,
  checkGrouping,
  checkValues: misreadValues,
  identities,
  fieldsIn: (expression) =>
    nodesOf(expression).flatMap((node) => (node.kind === "name" ? { ...node, text: node.name } : [])),
};

function changeSince(page: Page, day: Day, { history, notes }: Context): Change | undefined {
  const last = history.lastChange(page);
  // A history that is cut off before that day still tells all that came after.
  if (last.caveat && !(last.isCutOff && last.day < day)) notes.add(last.caveat);
  return history.changeSince(page, day);
}

export function viewTerm(expression: Expression, label: string): Term {
  return { expression, language: viewLanguage, label };
}

export function fieldTerm(name: string, at: Range): Term {
  return viewTerm({ ...rangeOver(at, at), kind: "name", name }, name);
}

export function callTerm(name: string, texts: readonly string[], at: Range): Term {
  const range = rangeOver(at, at);
  const args = texts.map((text): Expression => ({ ...range, kind: "literal", type: "text", text }));
  return viewTerm({ ...range, kind: "call", name: { ...range, text: name }, args }, name);
}
