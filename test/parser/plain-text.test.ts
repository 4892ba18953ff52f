import { expect, test } from "vitest";
import { plainLine, plainText } from "../../src/parser/plain-text.js";

test.each([
  "Delete *.tmp and *.bak, and sort by _id or user_name",
  "Allow s3:* on bucket/*",
  "2*3 and 4**5, a == b == c, rows[i][j], List<String> and &unknown;",
  "*never closed\n\nin its paragraph*",
  "Open with <!-- and go on.",
  "import the [^abc] file",
])("%j is shown as typed", (text) => {
  expect(plainText(text, "markdown")).toBe(text);
});

test.each([
  ["*a **b** c* ***d** e* **f *g*** **_h_** ~~i~~ ==j==", "a b c d e f g h i j"],
  ["**key**s, **Note:**Text, **Name ** and _max_retry_", "keys, Note:Text, Name  and max_retry"],
  ["pass *args to `f(*x)`", "pass *args to f(*x)"],
  ["R&amp;D&nbsp;&#8217;&#10;`&lt;`", "R&D ’ &lt;"],
  ["[![CI](a.svg)](https://example.com) [[1]](a.md) [[A [b] c]]", "CI [1] A [b] c"],
  ["sleeps[^1][^b] well", "sleeps well"],
  ["100%% sure\n```\n%%time\n```", "100%% sure\n\n%%time\n"],
  ["a %% *b\n`%%` %% c*", "a \n c*"],
  ["- ```sh\n  ls *a*\n  ```\n<!-- b -->*c*", "- \n  ls *a*\n\nc"],
  ["[//]: # (a b)\n<style>\np {}\n</style>\n{/* c */}d", "\n\n\n\nd"],
])("%j is shown as %j", (text, shown) => {
  expect(plainText(text, "markdown")).toBe(shown);
});

test("MDX is shown without its JavaScript and its components' tags", () => {
  const text =
    'import A from "a";\nexport const b = {\n\n  c: 1 };\n\n<Card\n  icon="x" title="Fees">[import it](a)</Card>';
  expect(plainText(text, "mdx")).toBe("\n\n\n\n\n\nFees import it");
});

test.each([
  ["Our ~~old~~ ==new== **plan**[^1]", "Our old new plan"],
  ["Tool [![CI](a.svg)](https://example.com) <Badge text='beta' />", "Tool"],
  ["[1.2.0][diff] and `![a](b)`", "1.2.0 and ![a](b)"],
  ["[a]: b", "[a]: b"],
  ["import a <!-- b", "import a <!-- b"],
])("the line %j is shown as %j", (text, shown) => {
  expect(plainLine(text, "mdx")).toBe(shown);
});
