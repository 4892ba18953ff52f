// Writes small PDFs, for the benchmark and the tests.
import { deflateSync } from "node:zlib";

/** The operators that draw one line of ASCII. The fonts are `Plain` and `Bold`. */
export function drawText(text, { x = 72, y = 720, size = 10, font = "Plain" } = {}) {
  return `BT /${font} ${size} Tf ${x} ${y} Td (${text.replace(/[\\()]/g, "\\$&")}) Tj ET\n`;
}

/** Draws nothing but a grey square, as a scan has nothing but a picture. */
export const SCANNED_PAGE = { content: "0.5 g 100 100 200 200 re f" };

/**
 * A page is its lines of text, or `{ content, entries }`: its operators, and more entries of its dictionary.
 * `objects` are numbered from 3, for `catalog`, `trailer`, `fonts` and the pages to refer to.
 */
export function makePdf(pages, { objects = [], catalog = "", trailer = "", fonts = "" } = {}) {
  const font = (name) => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} >>`;
  const resources = `<< /Font << /Plain ${font("Helvetica")} /Bold ${font("Helvetica-Bold")} ${fonts} >> >>`;
  const numberOf = (page) => 3 + objects.length + page * 2;
  const kids = pages.map((_, page) => `${numberOf(page)} 0 R`).join(" ");
  const bodies = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${kids}] /MediaBox [0 0 612 792] /Resources ${resources} >>`,
    ...objects,
    ...pages.flatMap((page, index) => {
      const { content, entries = "" } = typeof page === "string" ? { content: drawLines(page) } : page;
      return [
        `<< /Type /Page /Parent 2 0 R /Contents ${numberOf(index) + 1} 0 R ${entries} >>`,
        streamOf(content),
      ];
    }),
  ];
  let file = "%PDF-1.7\n";
  let offsets = "0000000000 65535 f \n";
  bodies.forEach((body, index) => {
    offsets += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${body}\nendobj\n`;
  });
  const size = bodies.length + 1;
  const end = `trailer\n<< /Size ${size} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(`${file}xref\n0 ${size}\n${offsets}${end}`, "latin1");
}

/** A PDF that no empty password opens. */
export function makeLockedPdf() {
  const key = `<${"ab".repeat(32)}>`;
  return makePdf(["Locked"], {
    objects: [`<< /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`],
    trailer: `/Encrypt 3 0 R /ID [${key} ${key}]`,
  });
}

export function streamOf(content) {
  const packed = deflateSync(content).toString("latin1");
  return `<< /Length ${packed.length} /Filter /FlateDecode >>\nstream\n${packed}\nendstream`;
}

function drawLines(text) {
  return text
    .split("\n")
    .map((line, index) => drawText(line, { y: 740 - index * 13 }))
    .join("");
}
