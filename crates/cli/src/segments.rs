use anyhow::Result;
use serde_json::json;

use crate::input::Input;
use crate::output::{json_lines, print};

/// Prints a document's segments, one JSON object each
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let source = self.input.read()?;
        let numbered = source.segments().iter().zip(1..);
        print(json_lines(
            numbered.map(
                |(segment, number)| json!({"number": number, "text": segment.text, "tags": segment.tags}),
            ),
        )?)
    }
}
