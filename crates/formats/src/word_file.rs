//! Writing a new Word document: headings, paragraphs, tables and comments.

use text::{Direction, Language};

use crate::archive;
use crate::error::Error;
use crate::xml::{escape, quoted};

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const NAMESPACE: &str = "xmlns:w=\"http://schemas.openxmlformats.org/wordprocessingml/2006/main\"";
const RELATIONSHIP: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/// The sides of an A4 page and its margin, in twentieths of a point.
const PAGE: [u32; 2] = [11906, 16838];
const MARGIN: u32 = 1134;
const STYLES: &str = "<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii=\"Arial\" w:hAnsi=\"Arial\" w:cs=\"Arial\"/>\
    <w:sz w:val=\"21\"/><w:szCs w:val=\"21\"/></w:rPr></w:rPrDefault><w:pPrDefault><w:pPr><w:spacing w:before=\"60\" w:after=\"60\"/>\
    </w:pPr></w:pPrDefault></w:docDefaults><w:style w:type=\"paragraph\" w:default=\"1\" w:styleId=\"Normal\"><w:name w:val=\"Normal\"/>\
    </w:style><w:style w:type=\"paragraph\" w:styleId=\"Heading1\"><w:name w:val=\"heading 1\"/><w:basedOn w:val=\"Normal\"/><w:pPr>\
    <w:keepNext/><w:spacing w:before=\"240\" w:after=\"120\"/><w:outlineLvl w:val=\"0\"/></w:pPr><w:rPr><w:b/><w:bCs/>\
    <w:sz w:val=\"30\"/><w:szCs w:val=\"30\"/></w:rPr></w:style>";

/// The properties of paragraphs and runs that the writers use.
pub(crate) const HEADING: &str = "<w:pStyle w:val=\"Heading1\"/>";
pub(crate) const ALIGNED_RIGHT: &str = "<w:jc w:val=\"right\"/>";
pub(crate) const BOLD: &str = "<w:b/><w:bCs/>";

/// A document that is being written.
#[derive(Default)]
pub(crate) struct WordFile {
    pub body: String,
    pub is_landscape: bool,
    /// Whether Word tracks the changes of whoever opens the file.
    pub tracks_changes: bool,
    pub comments: Vec<String>,
}

/// A run with these properties, which must be ones that come before the language.
pub(crate) fn run(text: &str, properties: &str, language: Option<&Language>) -> String {
    let language = language.map(|language| match language.direction() {
        Direction::Rtl => format!("<w:rtl/><w:lang w:bidi=\"{language}\"/>"),
        Direction::Ltr => format!("<w:lang w:val=\"{language}\" w:bidi=\"{language}\"/>"),
    });
    let open = "<w:t xml:space=\"preserve\">";
    let text = escape(&text.replace('\r', ""))
        .replace('\n', &format!("</w:t><w:br/>{open}"))
        .replace('\t', &format!("</w:t><w:tab/>{open}"));
    format!("<w:r><w:rPr>{properties}{}</w:rPr>{open}{text}</w:t></w:r>", language.unwrap_or_default())
}

/// A paragraph of some runs, in the direction of its language.
pub(crate) fn paragraph(runs: &str, properties: &str, language: Option<&Language>) -> String {
    let is_rtl = language.is_some_and(|language| language.direction() == Direction::Rtl);
    format!("<w:p><w:pPr>{properties}{}</w:pPr>{runs}</w:p>", if is_rtl { "<w:bidi/>" } else { "" })
}

/// A paragraph of plain text.
pub(crate) fn line(text: &str, properties: &str) -> String {
    paragraph(&run(text, "", None), properties, None)
}

impl WordFile {
    /// Adds a table whose columns have these percentages of the page. Each cell of `rows` is its paragraphs.
    pub fn add_table(&mut self, header: &[(&str, u32)], rows: impl IntoIterator<Item = Vec<String>>) {
        let whole = PAGE[usize::from(self.is_landscape)] - 2 * MARGIN;
        let widths: Vec<u32> = header.iter().map(|(_, share)| whole * share / 100).collect();
        let border =
            |side| format!("<w:{side} w:val=\"single\" w:sz=\"4\" w:space=\"0\" w:color=\"BFBFBF\"/>");
        let borders = ["top", "left", "bottom", "right", "insideH", "insideV"].map(border).concat();
        let grid: String = widths.iter().map(|width| format!("<w:gridCol w:w=\"{width}\"/>")).collect();
        let padding = "<w:tblCellMar><w:left w:w=\"90\" w:type=\"dxa\"/><w:right w:w=\"90\" w:type=\"dxa\"/></w:tblCellMar>";
        self.body += &format!(
            "<w:tbl><w:tblPr><w:tblW w:w=\"{whole}\" w:type=\"dxa\"/><w:tblBorders>{borders}</w:tblBorders>\
             <w:tblLayout w:type=\"fixed\"/>{padding}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
        );
        let names = header.iter().map(|(name, _)| paragraph(&run(name, BOLD, None), "", None)).collect();
        for (index, cells) in [names].into_iter().chain(rows).enumerate() {
            let (repeats, shade) = if index == 0 {
                (
                    "<w:trPr><w:tblHeader/></w:trPr>",
                    "<w:shd w:val=\"clear\" w:color=\"auto\" w:fill=\"EDEDED\"/>",
                )
            } else {
                ("", "")
            };
            let cell = |(content, width)| {
                format!(
                    "<w:tc><w:tcPr><w:tcW w:w=\"{width}\" w:type=\"dxa\"/>{shade}</w:tcPr>{content}</w:tc>"
                )
            };
            self.body +=
                &format!("<w:tr>{repeats}{}</w:tr>", cells.iter().zip(&widths).map(cell).collect::<String>());
        }
        // Without a paragraph between them, two tables would become one.
        self.body += "</w:tbl><w:p/>";
    }

    /// Adds a comment, and returns `runs` as its range.
    pub fn with_comment(&mut self, runs: &str, author: &str, text: &str) -> String {
        let id = self.comments.len();
        self.comments.push(format!(
            "<w:comment w:id=\"{id}\" w:author={}>{}</w:comment>",
            quoted(author),
            line(text, "")
        ));
        format!(
            "<w:commentRangeStart w:id=\"{id}\"/>{runs}<w:commentRangeEnd w:id=\"{id}\"/><w:r><w:commentReference w:id=\"{id}\"/></w:r>"
        )
    }

    pub fn finish(self) -> Result<Vec<u8>, Error> {
        let part =
            |root: &str, content: &str| format!("{DECLARATION}<w:{root} {NAMESPACE}>{content}</w:{root}>");
        let [width, height] = if self.is_landscape { [PAGE[1], PAGE[0]] } else { PAGE };
        let orientation = if self.is_landscape { "landscape" } else { "portrait" };
        let section = format!(
            "<w:sectPr><w:pgSz w:w=\"{width}\" w:h=\"{height}\" w:orient=\"{orientation}\"/><w:pgMar w:top=\"{MARGIN}\" \
             w:right=\"{MARGIN}\" w:bottom=\"{MARGIN}\" w:left=\"{MARGIN}\" w:header=\"567\" w:footer=\"567\" w:gutter=\"0\"/></w:sectPr>"
        );
        let settings = format!(
            "{}<w:compat><w:compatSetting w:name=\"compatibilityMode\" w:uri=\"http://schemas.microsoft.com/office/word\" w:val=\"15\"/></w:compat>",
            if self.tracks_changes { "<w:trackRevisions/>" } else { "" }
        );
        let others = ["styles", "settings", "comments"];
        let declared = |name: &str, kind: &str| {
            format!(
                "<Override PartName=\"/word/{name}.xml\" ContentType=\"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml\"/>"
            )
        };
        let types = format!(
            "{DECLARATION}<Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\"><Default Extension=\"rels\" \
             ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/><Default Extension=\"xml\" \
             ContentType=\"application/xml\"/>{}{}</Types>",
            declared("document", "document.main"),
            others.map(|name| declared(name, name)).concat()
        );
        let link = |kind: &str, target: &str| {
            format!("<Relationship Id=\"{kind}\" Type=\"{RELATIONSHIP}/{kind}\" Target=\"{target}.xml\"/>")
        };
        let links = |links: String| {
            format!(
                "{DECLARATION}<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">{links}</Relationships>"
            )
        };
        archive::of_files(&[
            ("[Content_Types].xml", &types),
            ("_rels/.rels", &links(link("officeDocument", "word/document"))),
            ("word/_rels/document.xml.rels", &links(others.map(|name| link(name, name)).concat())),
            ("word/document.xml", &part("document", &format!("<w:body>{}{section}</w:body>", self.body))),
            ("word/styles.xml", &part("styles", STYLES)),
            ("word/settings.xml", &part("settings", &settings)),
            ("word/comments.xml", &part("comments", &self.comments.concat())),
        ])
    }
}
