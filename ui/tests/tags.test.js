import { expect, test } from "vitest";

import {
  editableRanges,
  fromClipboard,
  fromEditable,
  pieces,
  tagLabel,
  tagTitle,
  toClipboard,
  toEditable,
  widenToWords,
} from "../src/editor/tags";

const tags = [
  { id: 1, kind: "open", at: 2, markup: "<b>" },
  { id: 2, kind: "close", at: 5, markup: "</b>" },
];
const content = { text: "🙂 bad", tags };

test("offsets count code points", () => {
  expect(pieces(toEditable(content), tags, []).map(({ text, tag }) => tag?.id ?? text)).toEqual([
    "🙂 ",
    1,
    "bad",
    2,
  ]);
  expect(fromEditable(`🙂${toEditable(content)}`, tags).tags.map(({ at }) => at)).toEqual([3, 6]);
});

test("a tag that is pasted again stays single", () => {
  expect(fromEditable(toEditable(content).repeat(2), tags)).toEqual({ text: "🙂 bad🙂 bad", tags });
});

test("a placeholder is text, not a pattern", () => {
  const found = pieces("سلام %(user)s %users", [], ["%(user)s"]).filter(({ isPlaceholder }) => isPlaceholder);
  expect(found).toMatchObject([{ from: 5, to: 13 }]);
});

test("a mark in code points covers its word, and no tag at its edges", () => {
  const content = { text: "🙂 bad", tags };
  const [{ from, to }] = editableRanges(content, [{ start: 2, end: 5 }]);
  expect(toEditable(content).slice(from, to)).toBe("bad");
});

test("a tag travels on the clipboard as its label", () => {
  const tags = [
    { id: 1, kind: "open", at: 0, markup: "" },
    { id: 0x8001, kind: "close", at: 2, markup: "" },
  ];
  const editable = toEditable({ text: "Go <2>", tags });
  expect(toClipboard(editable, tags)).toBe("<1>Go</1> <2>");
  expect(fromClipboard("<1>Go</1> <2>", tags)).toBe(editable);
});

test("a highlight never parts the letters of an Arabic word", () => {
  expect(
    widenToWords("في مستشفى، hospital", [
      { start: 5, end: 7 },
      { start: 12, end: 14 },
    ]),
  ).toEqual([
    { start: 3, end: 9 },
    { start: 12, end: 14 },
  ]);
});

test.each([
  ["<w:rPr><w:b/><w:bCs/></w:rPr>", "Bold"],
  ['<w:rPr><w:b w:val="0"/><w:i/><w:u w:val="single"/></w:rPr>', "Italic, underline"],
  ['<w:rPr><w:u w:val="none"/><w:bdr/></w:rPr>', "Other formatting"],
  ['<w:hyperlink r:id="rId2"><w:rPr><w:u w:val="single"/></w:rPr>', "Link"],
  ['<w:r><w:rPr><w:b/></w:rPr><w:footnoteReference w:id="1"/></w:r>', "Footnote"],
  ['<w:r><w:fldChar w:fldCharType="begin"/></w:r>', "Field"],
  ['<w:bookmarkStart w:id="0" w:name="a"/>', "Bookmark"],
  ['<w:commentRangeStart w:id="0"/>', "Comment"],
  ["<w:r><w:drawing><a:hlinkClick/></w:drawing></w:r>", "Picture"],
  ['<a:rPr lang="en" b="1" i="0" u="sng"/>', "Bold, underline"],
  ['<a:rPr><a:hlinkClick r:id="rId1"/></a:rPr>', "Link"],
  ['<a:fld type="slidenum">', "Field"],
  ['<rPr><i/><sz val="11"/></rPr>', "Italic"],
  ['<text:span text:style-name="Strong_20_Emphasis">', "Bold"],
  ['<text:span text:style-name="T1">', "Other formatting"],
  ['<text:a xlink:href="x">', "Link"],
  ['<text:note text:id="1">', "Footnote"],
  ["<draw:frame>", "Picture"],
  ["<text:line-break/>", "Line break"],
  ['<CharacterStyleRange FontStyle="Bold Italic">', "Bold, italic"],
  ["<strong>", "Bold"],
  ["<img src=a>", "Picture"],
  ["<code>a</code>", "Code"],
  ["**", "Bold"],
  ["_", "Italic"],
  ["[", "Link"],
  ["[^1]", "Footnote"],
  ['<g id="1" ctype="italic">', "Italic"],
  ['<pc id="1" type="fmt" subType="xlf:b">', "Bold"],
  ['<bpt id="1">&lt;u&gt;</bpt>', "Underline"],
])("the tag %s is named", (markup, name) => {
  expect(tagTitle({ id: 2, kind: "standalone", at: 0, markup })).toBe(`${name} (tag 2)`);
});

test("a closing tag is known by its opening one", () => {
  const pair = [
    { id: 1, kind: "open", at: 0, markup: "<w:rPr><w:b/></w:rPr>" },
    { id: 0x8001, kind: "close", at: 1, markup: "" },
  ];
  expect(pair.map((tag) => tagLabel(tag, pair))).toEqual(["B1›", "‹B1"]);
  expect(tagTitle(pair[1], pair)).toBe("End of bold (tag 1)");
});
