import { oneLine } from "../../platform/text.js";
import { checkParagraph } from "../check-limits.js";
import { child, type Element, findAll, valueAt } from "./xml.js";

const OPERATORS: Readonly<Record<string, string>> = {
  "∑": "\\sum",
  "∏": "\\prod",
  "∫": "\\int",
  "∬": "\\iint",
  "∭": "\\iiint",
  "∮": "\\oint",
  "⋃": "\\bigcup",
  "⋂": "\\bigcap",
};

/** An `oMath` element as LaTeX between dollar signs. */
export function equation(element: Element): string {
  const latex = oneLine(latexOf(element));
  return latex && `$${latex}$`;
}

function latexOf(element: Element | undefined): string {
  if (!element) return "";
  const part = (name: string): string => latexOf(child(element, name));
  const each = (parent: Element): string[] => findAll(parent, "e").map(latexOf);
  const property = (name: string): string | undefined => valueAt(element, `${element.name}Pr`, name);
  const script = (sign: string, latex: string): string => latex && `${sign}{${latex}}`;
  const scripts = (): string => script("_", part("sub")) + script("^", part("sup"));
  switch (element.name) {
    case "t":
      return literal(element.text);
    case "del":
      return "";
    case "f":
      return `\\frac{${part("num")}}{${part("den")}}`;
    case "sSub":
    case "sSup":
    case "sSubSup": {
      const base = part("e");
      return (base.length === 1 ? base : `{${base}}`) + scripts();
    }
    case "sPre":
      return `{}${scripts()}${part("e")}`;
    case "rad": {
      const degree = part("deg");
      return `\\sqrt${degree && `[${degree}]`}{${part("e")}}`;
    }
    case "nary": {
      const sign = property("chr") ?? "∫";
      return `${OPERATORS[sign] ?? literal(sign)}${scripts()} ${part("e")}`;
    }
    case "d": {
      const inside = each(element).join(literal(property("sepChr") ?? "|"));
      return literal(property("begChr") ?? "(") + inside + literal(property("endChr") ?? ")");
    }
    case "func":
      return ` ${part("fName")} ${part("e")}`;
    case "limLow":
      return part("e") + script("_", part("lim"));
    case "limUpp":
      return part("e") + script("^", part("lim"));
    case "bar":
      return `\\${property("pos") === "top" ? "over" : "under"}line{${part("e")}}`;
    case "acc":
      return `{${part("e")}${literal(property("chr") ?? "\u0302")}}`;
    case "m":
      return matrix(findAll(element, "mr").map((row) => each(row).join(" & ")));
    case "eqArr":
      return matrix(each(element));
    default:
      return element.children.map(latexOf).join("");
  }
}

function matrix(rows: readonly string[]): string {
  return `\\begin{matrix}${rows.join(" \\\\ ")}\\end{matrix}`;
}

/** Braces and blanks change nothing in LaTeX, and keep the text from being a link or a tag of HTML. */
function literal(text: string): string {
  return checkParagraph(text)
    .replace(/[\\{}$%#&_`]/g, (sign) => (sign === "\\" ? "\\backslash " : `\\${sign}`))
    .replace(/[[\]]|(?<=:):/g, "{$&}")
    .replaceAll("<", "< ");
}
