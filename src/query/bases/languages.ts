import { splitPattern } from "../../parser/formula/lexer.js";
import { builtin, lookUp } from "../builtin.js";
import { fieldOf, follow, pageField } from "../fields.js";
import type { Language } from "../language.js";
import { loadPatterns } from "../patterns.js";
import { storedField } from "../stored-field.js";
import { MISSING, toValue, type Value } from "../value.js";
import { identityOf, ordering } from "./compare.js";
import { dateMethods } from "./dates.js";
import { loadMoment } from "./durations.js";
import { linkMethods } from "./files.js";
import { anyMethods, functions } from "./functions.js";
import { hintFor } from "./hints.js";
import { listMethods, objectMethods } from "./lists.js";
import { type Fields, memberValue, nameValue } from "./members.js";
import { fieldsIn, isBeyondRow } from "./names.js";
import { numberMethods } from "./numbers.js";
import { operators } from "./operators.js";
import { propertyOf } from "./properties.js";
import { patternMethods, textMethods } from "./texts.js";
import { unknownArguments } from "./unknown-arguments.js";
import { asText, failure, fileValue, isFile, isTruthy, textAs, typeName } from "./values.js";

const onNull = builtin(["any", "...lazy"], () => MISSING);

function languageWith(fields: Fields): Language {
  return {
    async prepare() {
      await Promise.all([loadMoment(), loadPatterns()]);
    },
    literal(type, text) {
      if (type === "pattern") return { type, ...splitPattern(text) };
      if (type === "boolean") return toValue(text === "true");
      return type === "missing" ? MISSING : toValue(type === "number" ? Number(text) : text);
    },
    name: (name, { row, context }) => nameValue(name, row, context, fields),
    member: (object, key, scope) => memberValue(object, key, scope, fields),
    operators,
    functions,
    methods: {
      any: anyMethods,
      text: textMethods,
      number: numberMethods,
      date: dateMethods,
      list: listMethods,
      link: linkMethods,
      map: objectMethods,
      pattern: patternMethods,
    },
    otherMethod(receiver, name) {
      if (receiver.type === "missing") return onNull;
      const method = asText(receiver) === undefined ? undefined : lookUp(textMethods, name);
      if (!method) throw failure(`Cannot find function "${name}" on type ${typeName(receiver)}`, receiver);
      return method;
    },
    hintFor,
    isTruthy,
    ordering,
    identities: (values) => values.map(identityOf),
    checkValues: (term, _rows, context) => unknownArguments(term, context),
    fieldsIn,
    watches: isBeyondRow,
  };
}

/** Of a `.base` file, where a name is a key of the front matter. */
export const basesLanguage: Language = languageWith({
  ofRow: ({ computed, page }, name, context) =>
    computed?.get(name) ?? (page && propertyOf(page, name, context)),
  ofPage: propertyOf,
  ofHome: propertyOf,
  ofValue: () => undefined,
});

/** Of a `formula:` line, where a name is any field of the view's row, and a link goes on to its page. */
export const formulaLanguage: Language = languageWith({
  ofRow: (row, name, context) => fromView(fieldOf(row, name, context), name),
  ofPage: (page, name, context) => fromView(storedField(page, name, context), name),
  ofHome: (page, name, context) => fromView(pageField(page, name, context), name),
  ofValue(value, name, { row, context }) {
    if (isFile(value)) return undefined;
    if (value.type === "link" && name === "file") return toValue(value.page && fileValue(value.page));
    const canFollow = value.type === "link" || value.type === "list" || value.type === "map";
    return canFollow ? (fromView(follow(value, name, row, context), name) ?? MISSING) : undefined;
  },
});

function fromView(value: Value | undefined, name: string): Value | undefined {
  if (name !== "tags" || value?.type !== "list") return value;
  return toValue(value.items.map((tag) => (tag.type === "text" ? textAs("tag", tag.value) : tag)));
}
