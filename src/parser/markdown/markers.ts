// Pattern sources for code that looks at single lines and cannot afford to parse the page. None has a capturing group.

/** `-`, `+`, `*`, `1.` or `1)`, before a blank or the end of the line. */
export const LIST_MARKER = String.raw`(?:[-+*]|\d{1,9}[.)])(?!\S)`;

/** What stands before a line's own text: indentation, and the marks of the quotes and list items that it is in. */
export const MARGIN = String.raw`(?:[ \t>]|${LIST_MARKER}){0,1000}`;

/** The marks that open or close fenced code. With another backtick on their line, backticks are inline code. */
export const FENCE = String.raw`(?:\x60{3,}(?![^\n\x60]*\x60)|~{3,})`;
