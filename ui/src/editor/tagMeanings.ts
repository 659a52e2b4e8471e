// What a tag stands for, judged from its markup in any of the formats. The patterns are model-written.

import { t } from "../messages";

export interface TagMeaning {
  /** The tag's kind, in words. */
  name: string;
  /** What its chip shows beside the number. */
  sign: string;
}

/** A property that is on: Word's `<w:b/>`, Excel's `<b/>`, HTML's `<b>`, or DrawingML's `b="1"`. */
function property(name: string): string {
  return String.raw`<(?:\w+:)?${name}(?=[\s/>])(?![^>]*val="(?:0|false|off|none)")|<a:rPr[^>]*\s${name}="(?!0|false|none)`;
}

/** XLIFF's word for a tag: `ctype="bold"` in version 1.2, and `subType="xlf:b"` or `type="link"` in 2. */
function xliff(names: string): string {
  return String.raw`type="(?:xlf:|x-(?:html-)?)?(?:${names})"`;
}

function meaning(name: string, sign: string, ...patterns: string[]): TagMeaning & { pattern: RegExp } {
  return { name, sign, pattern: new RegExp(patterns.join("|"), "i") };
}

/** The kinds of which a tag is one. An earlier one may hold the markup of a later one, as a footnote holds its text's. */
const OBJECTS = [
  meaning(t("footnote"), "†", String.raw`(?:foot|end)noteRef|<text:note[\s>]|<Footnote|^\[\^`),
  meaning(t("comment"), "¶", String.raw`<w:comment|<office:annotation|<Note[\s>]|^<!--`, xliff("comment")),
  meaning(
    t("picture"),
    "▣",
    String.raw`<w:(?:drawing|pict|object)|<draw:|<(?:img|svg|picture|Image|Rectangle|Polygon|Oval)[\s/>]|^!\[`,
    xliff("image|img"),
  ),
  meaning(
    t("link"),
    "↗",
    String.raw`hyperlink|hlinkClick|<text:a[\s>]|<a\s[^>]*href|^\[$|^\]\(|^<https?:`,
    xliff("link|a"),
  ),
  meaning(
    t("field"),
    "ƒ",
    String.raw`<w:fld|<a:fld|<TextVariableInstance|<CrossReferenceSource`,
    String.raw`<text:(?:page-|date|time|title|author-|file-name|sequence|variable-|user-|chapter|[\w-]+-ref\b)`,
  ),
  meaning(
    t("bookmark"),
    "#",
    String.raw`<w:bookmark|<text:(?:bookmark|reference-mark)|<a\s[^>]*(?:name|id)=`,
  ),
  meaning(t("line break"), "↵", String.raw`<(?:\w+:)?(?:br|cr|line-break)[\s/>]`, xliff("lb")),
  meaning(t("code"), "{}", "<(?:code|kbd|samp|tt|var)[\\s>]|^`"),
];

/** The kinds that one tag may have several of. */
const STYLES = [
  meaning(
    t("bold"),
    "B",
    property("b"),
    String.raw`<strong[\s>]|font-weight\W+(?:bold|[6-9]00)|Style(?:-name| w:val)?="[^"]*(?:Bold|Strong)|^(?:\*\*|__)`,
    xliff("bold|b|strong"),
  ),
  meaning(
    t("italic"),
    "I",
    property("i"),
    String.raw`<em[\s>]|font-style\W+italic|Style(?:-name| w:val)?="(?:[^"]*(?:Italic|Oblique)|Emphasis)|^(?:[*_]|\*{3}|_{3})$`,
    xliff("italic|i|em"),
  ),
  meaning(
    t("underline"),
    "U",
    property("u"),
    String.raw`text-decoration\W+underline|Underline="true"|underline-style="(?!none)`,
    xliff("underlined?|u"),
  ),
];

/** What some markup stands for, or nothing if it is other formatting. */
export function meaningOf(markup: string): TagMeaning | undefined {
  // An XLIFF tag holds the original file's markup, escaped.
  const plain = markup.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&quot;", '"');
  const object = OBJECTS.find(({ pattern }) => pattern.test(plain));
  const found = object ? [object] : STYLES.filter(({ pattern }) => pattern.test(plain));
  if (found.length === 0) return undefined;
  return { name: found.map(({ name }) => name).join(", "), sign: found.map(({ sign }) => sign).join("") };
}
