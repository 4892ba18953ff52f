/** What the widget would fetch from a brain that is open in this process. */
export async function screenOf({ text }, request: object) {
  const partAt = async (part, digest?) => JSON.parse(await text("widget_data", { ...request, part, digest }));
  const first = await partAt(0);
  let { json } = first;
  for (let part = 1; part < first.parts; part++) json += (await partAt(part, first.digest)).json;
  return JSON.parse(json);
}

/** Markup as a line that looks like HTML, with only the details that tests care about. */
export function sketch(markup): string {
  return markup
    .map((node) => {
      if (typeof node === "string") return node;
      const { kind, tag = kind, attributes = {}, to, url, type, fold, title, text, children = [] } = node;
      const place = to && [to.path, to.line, to.anchor, to.part, to.row].filter(Boolean).join("#");
      const details = [attributes.class, attributes.width, place, url, type, fold, type && sketch(title)];
      return `<${[tag, ...details].filter(Boolean).join(" ")}>${text ?? sketch(children)}</${tag}>`;
    })
    .join("");
}
