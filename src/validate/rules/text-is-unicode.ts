import { isUtf8 } from "node:buffer";
import { diagnose, inPage } from "../../parser/diagnostic.js";
import { Locator } from "../../parser/ranges.js";
import type { Rule } from "../rule.js";

/** Every page decodes. One saved in a legacy code page loses its accents, and no search finds them. */
export const textIsUnicode: Rule = ({ pages }) =>
  pages.flatMap((page) => {
    // Looking at the bytes spares decoding every page again.
    const { path, bytes } = page;
    if (isUtf8(bytes) && !bytes.includes(0) && !bytes.includes("\uFFFD")) return [];
    const { text } = page;
    const index = text.includes("\0") ? text.indexOf("\0") : text.indexOf("\uFFFD");
    if (index < 0) return [];
    const at = new Locator(text, page.stored).range(index, index + 1);
    const message = "This character is not UTF-8 text, and is lost.";
    return inPage(path, diagnose("bad-encoding", at, message, "save the file as UTF-8"));
  });
