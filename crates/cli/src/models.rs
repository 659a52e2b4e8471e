use anyhow::Result;
use workbench::{Language, Model, Workbench};

use crate::output::{json_lines, print, table};
use crate::progress::follow;

/// Lists and downloads models
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    list: List,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Lists the catalog (the default)
    List(List),
    /// Downloads models now, for work without a network
    Download {
        /// Catalog ids or Hugging Face repositories
        #[arg(required = true, value_name = "MODEL")]
        models: Vec<String>,
    },
}

#[derive(clap::Args)]
struct List {
    /// Only the models that translate from this language
    #[arg(long, value_name = "LANGUAGE", requires = "to")]
    from: Option<String>,
    /// ... into this one
    #[arg(long, value_name = "LANGUAGE", requires = "from")]
    to: Option<String>,
    /// One JSON object a model
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let workbench = Workbench::new();
        match self.action.unwrap_or(Action::List(self.list)) {
            Action::List(list) => list.run(&workbench),
            Action::Download { models } => follow(workbench.download(models)),
        }
    }
}

impl List {
    fn run(self, workbench: &Workbench) -> Result<()> {
        let parse = |tag: Option<String>| tag.map(|tag| tag.parse::<Language>()).transpose();
        let (from, to) = (parse(self.from)?, parse(self.to)?);
        let models = workbench.models(from.as_ref().zip(to.as_ref()))?;
        if self.json {
            return print(json_lines(models)?);
        }
        let row = |model: Model| {
            let mark = if model.is_recommended { " (recommended)" } else { "" };
            let size = format!("{} MB", model.download_mb);
            let here = if model.is_downloaded { "yes" } else { "no" };
            [model.id + mark, size, here.into(), model.licence, model.summary]
        };
        print(table(["model", "download", "here", "licence", "about"], models.into_iter().map(row)))
    }
}
