use std::path::PathBuf;

use anyhow::Result;
use workbench::detect_language;

use crate::input::read_lines;
use crate::output::Destination;

/// Looks at text, with no model
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Prints each line's language tag: und for a line without words, and fa for Dari too
    Detect {
        /// A text file, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        destination: Destination,
    },
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Action::Detect { file, destination } = self.action;
        destination.write([file.as_path()], || {
            let tag = |line: &String| detect_language(line).map_or("und".into(), String::from) + "\n";
            Ok(read_lines(&file)?.lines().iter().map(tag).collect::<String>())
        })
    }
}
