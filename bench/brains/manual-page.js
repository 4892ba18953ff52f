import { upperFirst } from "es-toolkit";

/** Sections of prose, steps, tables and code, until there are `bytes` of them. */
export function manualPage(prose, title, bytes, neighbours) {
  const link = ({ title: label, name }) => `For more, see [${label}](${name}).`;
  const aside = () =>
    prose.pick([link(prose.pick(neighbours)), `Set \`${prose.word(60)}\`.`, `It’s **${prose.word(60)}**.`]);
  const sentence = () => (prose.fraction() < 0.2 ? `${prose.sentence()} ${aside()}` : prose.sentence());
  const paragraph = () => prose.several(1, 5, sentence).join(" ");
  const steps = () => prose.several(2, 6, () => `1. ${sentence()}`).join("\n");
  const row = () => `| ${prose.keywords(1, 2)} | ${prose.sentence()} |`;
  const table = () => ["| Name | Meaning |", "| --- | --- |", ...prose.several(2, 6, row)].join("\n");
  const code = () =>
    ["```", ...prose.several(2, 9, () => `  "${prose.word(60)}": "${prose.keywords(1, 3)}",`), "```"].join(
      "\n",
    );
  const block = () => prose.pick([paragraph, paragraph, paragraph, steps, table, code])();
  const heading = (marks, words) =>
    `${marks} ${words}<a name="${words.toLowerCase().replaceAll(" ", "-")}"></a>`;
  let text = `${heading("#", title)}\n\n${paragraph()}\n`;
  while (text.length < bytes)
    text += `\n${[heading("##", upperFirst(prose.keywords(1, 4))), ...prose.several(1, 4, block)].join("\n\n")}\n`;
  return text;
}
