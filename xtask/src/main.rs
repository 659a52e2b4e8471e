//! `cargo xtask`: everything that is done to the repository, in one place.

mod bench;
mod checks;
mod cuda;
mod setup;

use anyhow::Result;
use clap::Parser;
use xshell::{Shell, cmd};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Installs what is missing, builds the programs, and opens the window on the sample
    Start,
    /// Installs what is missing, and builds the programs into target/release
    Build,
    /// Installs what is missing, and runs all tests
    Test {
        /// Only the Rust tests whose names contain this
        filter: Option<String>,
    },
    /// Runs the formatters' checks, the linters and the type checker
    Lint,
    /// Measures speed, memory and BLEU beside the peers; see docs/performance.md
    Bench {
        /// Some of: speed, bleu, start, encoder, shapes, pipeline, metrics, qe, damage, detect, reward, qe-cost,
        /// savings, terms, tags, memory, culture, notes, tokenizer, retraining, queue, domain, language, mode, fusion;
        /// or gpu or window alone [default: all but those two]
        parts: Vec<String>,
    },
    /// Replays every policy on the public pools; see docs/ensemble.md
    Eval {
        /// For `tarjuman evaluate`
        #[arg(allow_hyphen_values = true)]
        flags: Vec<String>,
    },
    /// Builds target/cuda/release/tarjuman for an NVIDIA GPU, on a machine that need not have one
    Cuda {
        /// The GPU's compute capability; 90 is an H100's
        #[arg(default_value_t = 90)]
        capability: u16,
    },
}

fn main() -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    match Task::parse() {
        Task::Start => {
            build(&shell)?;
            Ok(cmd!(shell, "target/release/tarjuman-desktop --sample").run()?)
        }
        Task::Build => build(&shell),
        Task::Test { filter } => checks::test(&shell, filter),
        Task::Bench { parts } => bench::run(&shell, &parts),
        Task::Eval { flags } => bench::evaluate(&shell, &flags),
        Task::Cuda { capability } => cuda::build(&shell, capability),
        Task::Lint => checks::lint(&shell),
    }
}

fn build(shell: &Shell) -> Result<()> {
    setup::system_packages(shell, setup::FOR_BUILDING)?;
    setup::front_end(shell)?;
    let gpu = setup::gpu_feature(shell).map(|feature| format!("--features={feature}"));
    Ok(setup::cargo(cmd!(
        shell,
        "cargo build --release --locked -p tarjuman -p tarjuman-desktop -p tarjuman-lab {gpu...}"
    ))
    .run()?)
}
