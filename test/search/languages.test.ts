import { expect, test } from "vitest";
import { languagesOf } from "../../src/search/languages.js";
import { open } from "../support/in-process.js";

const files = {
  "ru.md": "Мы обсудили поставку в новый день.",
  "ar.md": "تمت مراجعة الميزانية أمس",
  "de.md": "Die Rechnungen der Lieferanten werden im März geprüft.",
  "fr.md": "Les commandes sont livrées dans la semaine.",
  "pt.md": "As informações não são para o público.",
  "en.md": "The car is parked by the gate, next to a кошка.",
};

test("in a brain of several languages, one word finds its other forms, also from the cache", async () => {
  const first = open(files, { savesCaches: true });
  const ask = async (brain) => {
    const queries = [
      "поставка",
      "новая",
      "ميزانية",
      "Rechnung",
      "livrer",
      "livrees",
      "informação",
      "кошки",
      "cars",
    ];
    const replies = await Promise.all(queries.map((query) => brain.text("search_pages", { query })));
    // A near spelling that stood in would make the hit partial.
    return replies.map((reply) => /^Found 1 page, .*\((\w+)\.md\)/s.exec(reply)?.[1]);
  };
  const expected = ["ru", "ru", "ar", "de", "fr", "fr", "pt", "en", "en"];
  expect(await ask(first)).toEqual(expected);
  await first.brain.close();
  expect(await ask(open(first.folder))).toEqual(expected);
});

test.each([
  ["Die Rechnung liegt noch bei der Bank.", ["de"]],
  ["La factura está en el banco y los pagos son lentos.", ["es"]],
  ["De rekening ligt nog bij de bank en wordt niet betaald.", ["nl"]],
  ["Fakturan är kvar på banken och har inte betalats.", ["sv"]],
  ["The rolled die is in Los Angeles.", []],
  ["Let α be the rate.", []],
  ["| id | name |", []],
])("%s is in %j", (text, languages) => {
  expect(languagesOf(text)).toEqual(languages);
});
