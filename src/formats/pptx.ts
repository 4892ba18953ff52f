import { type Convert, damaged, NO_TEXT, Unreadable } from "./document.js";
import { blocks, commentBlock, heading, Outline, paragraph, plainParagraph } from "./markdown.js";
import { drawingBlocks, drawingLine, drawingText } from "./office/drawing.js";
import { openPackage, type Part } from "./office/package.js";
import { child, type Element, findAll, isTrue } from "./office/xml.js";

type Authors = ReadonlyMap<string | undefined, string | undefined>;

export const convert: Convert = async (bytes, onProgress) => {
  const { main, root } = await openPackage(bytes, "presentation");
  const people = main.byType("commentAuthors", "authors").flatMap((part) => part.read().children);
  const authors = new Map(people.map(({ attributes }) => [attributes.id, attributes.name]));
  const slides = findAll(child(root, "sldIdLst"), "sldId").map(({ attributes }, index, all) => {
    const part = main.byId(attributes[":id"]);
    if (!part) throw new Unreadable(damaged("a slide is missing"));
    onProgress(index / all.length);
    return slideOf(part, authors);
  });
  if (slides.every((slide) => slide === "")) throw new Unreadable(NO_TEXT);
  return { markdown: blocks(slides.flatMap((slide, index) => [`# Slide ${index + 1}`, slide])) };
};

function slideOf(part: Part, authors: Authors): string {
  const slide = part.read();
  const shapes = findAll(slide, "sp", "pic", "graphicFrame").filter((shape) => roleOf(shape) !== "sldNum");
  const title = shapes.find((shape) => /^(?:title|ctrTitle)$/.test(roleOf(shape) ?? ""));
  const notes = part.byType("notesSlide").flatMap((page) =>
    findAll(page.read(), "sp")
      .filter((shape) => (roleOf(shape) ?? "body") === "body")
      .map((shape) => paragraph(drawingText(shape, page))),
  );
  const spoken = blocks(notes);
  return blocks([
    heading(2, drawingText(title, part)),
    isTrue(slide.attributes.show ?? "1") ? "" : "(Hidden slide)",
    ...shapes.filter((shape) => shape !== title).flatMap((shape) => shapeBlocks(shape, part)),
    ...part.byType("comments").flatMap((list) => commentsOf(list, authors)),
    spoken && `### Notes\n\n${spoken}`,
  ]);
}

/** The type of the layout's placeholder that a shape fills. */
function roleOf(shape: Element): string | undefined {
  const placeholder = child(shape, "nvSpPr", "nvPr", "ph");
  return placeholder && (placeholder.attributes.type ?? "body");
}

function shapeBlocks(shape: Element, part: Part): string[] {
  if (shape.name !== "sp") return drawingBlocks(shape, part);
  const outline = new Outline();
  /** By level, how many numbered items have come in a row. */
  const counts: number[] = [];
  return findAll(shape, "p").map((element) => {
    const text = paragraph(drawingLine(element, part));
    if (text === "") return "";
    const style = child(element, "pPr");
    const level = Math.min(Number(style?.attributes.lvl) || 0, 8);
    const numbering = child(style, "buAutoNum");
    const count = counts[level] ?? 0;
    counts.length = level;
    counts[level] = numbering ? count + 1 : 0;
    if (numbering)
      return outline.item(level, `${(Number(numbering.attributes.startAt) || 1) + count}.`, text);
    const hasBullet = child(style, "buChar") ?? (roleOf(shape) === "body" && !child(style, "buNone"));
    return hasBullet ? outline.item(level, "-", text) : outline.end(text);
  });
}

/** The older kind holds plain text. The newer holds paragraphs, and replies. */
function commentsOf(part: Part, authors: Authors): string[] {
  return findAll(part.read(), "cm")
    .flatMap((first) => [first, ...findAll(first, "reply")])
    .map((one) => {
      const text =
        paragraph(drawingText(child(one, "txBody"), part)) || plainParagraph(child(one, "text")?.text ?? "");
      const { authorId, dt, created } = one.attributes;
      return commentBlock({ author: authors.get(authorId), date: created ?? dt }, text);
    });
}
