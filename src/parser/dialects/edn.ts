/** A string, a comment, a character, the mark that discards the next value, a bracket, or a word. */
const TOKEN = /"(?:[^"\\]|\\.)*"|;[^\r\n]*|\\.|#_|#?[([{]|[)\]}]|[^\s,;"()[\]{}]+/gs;

/** The strings that follow a key in EDN, such as Logseq's `config.edn`, alone or in a list. */
export function stringsAt(edn: string, key: string): string[] {
  const tokens = (edn.match(TOKEN) ?? []).filter((token) => !token.startsWith(";"));
  const strings: string[] = [];
  let isInList = false;
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1];
    const followsKey = previous === key && tokens[index - 2] !== "#_";
    if (/^#?[([{]$/.test(token)) isInList = followsKey;
    else if (/^[)\]}]$/.test(token)) isInList = false;
    else if ((followsKey || isInList) && token.startsWith('"') && previous !== "#_")
      strings.push(token.slice(1, -1).replace(/\\(.)/g, "$1"));
  }
  return strings;
}
