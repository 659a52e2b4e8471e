//! `tarjuman project preview`: the translated document around a segment.

use anyhow::Result;
use workbench::{PreviewParagraph, preview};

use crate::place::SegmentPlace;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    at: SegmentPlace,
    /// How many segments before and after it are shown
    #[arg(long, value_name = "N", default_value_t = 10)]
    around: u32,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        self.at.with(|project, segment| {
            let paragraphs = preview::around(project, segment.document, segment.number, self.around)?;
            self.at.place.print(paragraphs, ["segment", "place", "text"], row)
        })
    }
}

fn row(PreviewParagraph { place, segments }: PreviewParagraph) -> [String; 3] {
    let role = serde_json::to_value(place.role).ok().and_then(|name| Some(name.as_str()?.replace('_', " ")));
    let words: Vec<String> =
        [place.slide.map(|number| format!("slide {number}")), place.sheet, role, place.cell]
            .into_iter()
            .flatten()
            .collect();
    let texts: Vec<&str> = segments.iter().map(|segment| segment.text.text.as_str()).collect();
    [segments[0].number.to_string(), words.join(" "), texts.join(" ")]
}
