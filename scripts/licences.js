import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Writes the notices of every package that has code in these esbuild results. */
export function writeLicences(file, metafiles) {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)))
    .flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
  const notices = new Set([...new Set(folders)].map(noticeOf).sort());
  // Its package has only the licence of the wrapper.
  const pdfium = readFileSync(new URL("pdfium-licence.txt", import.meta.url), "utf8").trim();
  const heading = "The files in this folder hold code from the works below, each under its own licence.";
  writeFileSync(file, `${[`${heading}\n\n${pdfium}`, ...notices].join(`\n\n${"=".repeat(80)}\n\n`)}\n`);
}

function noticeOf(folder) {
  const read = (name) => readFileSync(join(folder, name), "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => read(entry.name));
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const credit = `The package has no licence file.${author ? ` Its author is ${author.name ?? author}.` : ""}`;
  const title = `${name} ${version}${license ? ` (${license})` : ""}`;
  return [title, ...(texts.length > 0 ? texts : [credit])].join("\n\n");
}
