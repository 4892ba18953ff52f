/** A page of steps, from its prose and its blocks in order. */
export function stepsPage(...parts: (string | { block: string })[]) {
  const body = parts.map((part) => (typeof part === "string" ? part : `\`\`\`tool\n${part.block}\n\`\`\``));
  return `---\ndescription: A tool.\nsteps: true\n---\n${body.join("\n\n")}\n`;
}
