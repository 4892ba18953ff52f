import { expect, test } from "vitest";
import { drawingText, makePptx, shape } from "./make.js";
import { paragraphs, textOf } from "./read.js";

test("slides come in the order shown, with title, bullets, comments and notes", async () => {
  const bullets = drawingText("Hire") + drawingText("Two", '<a:pPr lvl="1"/>');
  const shapes =
    shape(bullets, "body") + shape(drawingText("Plan"), "title") + shape(drawingText("2"), "sldNum");
  const related = {
    notes: { type: "notesSlide", xml: `<p:notes>${shape(drawingText("Pause here"), "body")}</p:notes>` },
    comments: {
      type: "comments",
      xml: '<p:cmLst><p:cm authorId="4"><p:text>Three?</p:text></p:cm></p:cmLst>',
    },
  };
  const authors = {
    type: "commentAuthors",
    xml: '<p:cmAuthorLst><p:cmAuthor id="4" name="Ada"/></p:cmAuthorLst>',
  };
  expect(await textOf("pptx", makePptx(["Welcome", { shapes, related }], { authors }))).toBe(
    paragraphs(
      "# Slide 1",
      "Welcome",
      "# Slide 2",
      "## Plan",
      "- Hire",
      "  - Two",
      "> Comment by Ada: Three?",
      "### Notes",
      "Pause here",
    ),
  );
});

test("tables, charts and diagrams in a group are read", async () => {
  const points = (...values: string[]) =>
    values.map((value, index) => `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`).join("");
  const series = `<c:ser><c:tx>${points("Sales")}</c:tx><c:cat>${points("May", "June")}</c:cat><c:val>${points("3", "5")}</c:val></c:ser>`;
  const title = `<c:title><c:tx><c:rich>${drawingText("Growth")}</c:rich></c:tx></c:title>`;
  const related = {
    chart: {
      type: "chart",
      xml: `<c:chartSpace>${title}<c:plotArea><c:barChart>${series}</c:barChart></c:plotArea></c:chartSpace>`,
    },
    steps: { type: "diagramData", xml: `<dgm:dataModel>${drawingText("First step")}</dgm:dataModel>` },
  };
  const table = `<a:tbl><a:tr><a:tc>${drawingText("Team")}</a:tc></a:tr><a:tr><a:tc>${drawingText("Ops")}</a:tc></a:tr></a:tbl>`;
  const frames = [table, '<c:chart r:id="chart"/>', '<dgm:relIds r:dm="steps"/>'].map(
    (one) => `<p:graphicFrame>${one}</p:graphicFrame>`,
  );
  expect(await textOf("pptx", makePptx([{ shapes: `<p:grpSp>${frames.join("")}</p:grpSp>`, related }]))).toBe(
    paragraphs(
      "# Slide 1",
      "| Team |\n| --- |\n| Ops |",
      "Chart (bar): Growth",
      "| Category | Sales |\n| --- | --- |\n| May | 3 |\n| June | 5 |",
      "First step",
    ),
  );
});

test("slides with no words have no text", async () => {
  expect(await textOf("pptx", makePptx([{ shapes: "<p:pic/>" }]))).toMatch(/^no-text/);
});
