//! `cargo xtask`: everything that is done to the repository, in one place.

mod bench;
mod checks;
mod cuda;
mod fuzz;
mod neon;
mod notices;
mod package;
mod setup;
mod start;
mod windows;

use anyhow::Result;
use clap::Parser;
use xshell::Shell;

const PROGRAMS: [&str; 3] = ["--package=tarjuman", "--package=tarjuman-desktop", "--package=tarjuman-lab"];

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Installs what is missing, builds the programs, and opens the window on the sample, or translates it where there is no display
    Start,
    /// Installs what is missing, and builds the programs into target/release
    Build,
    /// Makes this system's installer in target/package
    Package {
        /// A second .deb too, for NVIDIA GPUs. It needs micromamba, and no GPU
        #[arg(long)]
        cuda: bool,
    },
    /// Installs what is missing, and runs all tests
    Test {
        /// Only the Rust tests whose names contain this
        filter: Option<String>,
    },
    /// Kills the command line 2,000 times and the window 30 times, and checks the project after each
    Kills {
        /// How many times the kills of a usual test run are made
        #[arg(long, default_value_t = 10)]
        factor: u32,
    },
    /// Makes an installer for Windows in target/package, and tries it under Wine. It needs micromamba
    Windows,
    /// Runs the Arm kernels' tests under emulation. It needs micromamba
    Neon,
    /// Runs the formatters' checks, the linters and the type checker
    Lint,
    /// Runs the window's tests on a dense display, and renews the manual's pictures from theirs
    Screenshots,
    /// Fuzzes the parsers
    Fuzz {
        /// The parsers to fuzz [default: all]
        parsers: Vec<String>,
        /// The time for each parser
        #[arg(long, default_value_t = 60)]
        seconds: u32,
    },
    /// Measures speed, memory and BLEU beside the peers; see docs/evaluation/performance.md
    Bench {
        /// Some of: speed, speed-base, bleu, start, encoder, shapes, gguf, firefox, busy, job, stats, pipeline,
        /// desktop, live, reading, beam, marks, metrics, qe, damage, detect, reward,
        /// savings, terms, tags, memory, culture, notes, tokenizer, retraining, queue, domain, language, mode, fusion,
        /// guidance, guidance-models, guidance-others, guidance-news, guidance-scale;
        /// or check, gpu, redrafts, saves or window alone [default: all but those five]
        parts: Vec<String>,
    },
    /// Replays every policy on the public pools; see docs/evaluation/ensemble.md
    Eval {
        /// Flags for `tarjuman evaluate`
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
        Task::Start => start::run(&shell),
        Task::Build => start::build(&shell),
        Task::Kills { factor } => checks::kills(&shell, factor),
        Task::Windows => windows::run(&shell),
        Task::Test { filter } => checks::test(&shell, filter),
        Task::Bench { parts } => bench::run(&shell, &parts),
        Task::Eval { flags } => bench::evaluate(&shell, &flags),
        Task::Cuda { capability } => cuda::build(&shell, capability),
        Task::Package { cuda } => package::build(&shell, cuda),
        Task::Screenshots => checks::screenshots(&shell),
        Task::Fuzz { parsers, seconds } => fuzz::run(&shell, &parsers, seconds),
        Task::Neon => neon::test(&shell),
        Task::Lint => checks::lint(&shell),
    }
}
