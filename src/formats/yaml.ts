import { readYamlDocuments } from "../parser/front-matter/yaml.js";
import { formatNumber } from "../platform/text.js";
import { damaged, tooLarge, Unreadable } from "./document.js";
import type { Tree } from "./tree.js";

export function readTree(text: string): Tree {
  const read = readYamlDocuments(text);
  if (read.kind === "documents") return read;
  throw new Unreadable(
    read.kind === "invalid"
      ? damaged(`line ${formatNumber(read.at.line)} is no valid YAML (${read.reason})`)
      : tooLarge("it nests too deeply, or its aliases stand for too much"),
  );
}
