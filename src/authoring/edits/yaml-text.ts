import { Document, isCollection, isScalar, type ParsedNode, visit } from "yaml";
import { dayOf } from "../../parser/dates.js";

/** What YAML 1.1, which most site generators read, takes for a boolean, a number, a symbol or a special key. */
const NO_TEXT_IN_OLD_YAML =
  /^(y|n|yes|no|on|off|true|false|null|=|<<|:.+|[-+]?(0b[01_,]+|0x[\da-f_,]+|\.(inf|nan)|(?=\.?\d)[\d_,]*(:[0-5]?\d)*(\.[\d_]*)?(e[-+]?\d+)?))$/i;
/** YAML 1.1 refuses these characters, or reads them as line ends. */
const NEEDS_ESCAPE = /[\p{Cc}\u2028\u2029\uFEFF\uFFFE\uFFFF]/gu;

/** A value in the style of the node that it replaces, written so that YAML 1.1 and 1.2 read it alike. */
export function yamlOf(value: unknown, old?: ParsedNode): string {
  const isFlow = isCollection(old) && old.flow === true;
  const document = new Document(value, { flow: isFlow });
  const model = isCollection(old) ? old.items[0] : old;
  const quoting = isScalar(model) && model.type?.startsWith("QUOTE") ? model.type : undefined;
  visit(document, {
    Scalar(role, node) {
      if (typeof node.value !== "string") return;
      if (quoting && role !== "key") node.type = quoting;
      if (node.value.search(NEEDS_ESCAPE) >= 0 || (!node.type && needsQuotes(node.value, isFlow)))
        node.type = "QUOTE_DOUBLE";
    },
  });
  return document
    .toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true })
    .trimEnd()
    .replace(NEEDS_ESCAPE, (character) =>
      character === "\n" ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}

/** A real date stays bare, since apps then show it as one. An impossible one would stop an old reader. */
function needsQuotes(text: string, isFlow: boolean): boolean {
  const isFalseDate = /^\d{4}-\d\d?-\d\d?($|[T ]\d)/.test(text) && !dayOf(text);
  return NO_TEXT_IN_OLD_YAML.test(text) || isFalseDate || (isFlow && text.includes("?"));
}
