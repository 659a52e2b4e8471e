//! `tarjuman`: the workbench on the command line.

mod campaign;
mod client;
mod culture;
mod doctor;
mod entries;
mod evaluate;
mod glossary;
mod input;
mod interface;
mod labels;
mod libraries;
mod memory;
mod models;
mod output;
mod place;
mod privacy;
mod progress;
mod project;
mod qe;
mod replay;
mod resources;
mod rows;
mod safety;
mod score;
mod segments;
mod settings;
mod signals;
mod simulate;
mod spelling;
mod streams;
mod text;
mod tokenizer;
mod train;
mod trainer;
mod translate;
mod versions;
mod warm_up;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

/// Translates documents with models on this machine, and learns which of them to trust.
#[derive(Parser)]
#[command(name = "tarjuman", version)]
enum Command {
    Translate(translate::Arguments),
    Segments(segments::Arguments),
    Replay(replay::Arguments),
    Evaluate(evaluate::Arguments),
    Simulate(simulate::Arguments),
    Score(score::Arguments),
    Qe(qe::Arguments),
    Text(text::Arguments),
    Train(train::Arguments),
    Models(models::Arguments),
    Project(project::Arguments),
    Client(client::Arguments),
    Memory(memory::Arguments),
    Glossary(glossary::Arguments),
    Spelling(spelling::Arguments),
    Labels(labels::Arguments),
    Campaign(campaign::Arguments),
    Culture(culture::Arguments),
    Tokenizer(tokenizer::Arguments),
    Privacy(privacy::Arguments),
    Safety(safety::Arguments),
    Interface(interface::Arguments),
    Doctor(doctor::Arguments),
    /// Prints a script that completes commands and flags in a shell
    Completions {
        shell: Shell,
    },
}

/// The stack that Linux gives a program. Windows gives 1 MiB, too little for a deeply nested document.
const STACK_BYTES: usize = 8 << 20;

fn main() -> io::Result<ExitCode> {
    let program = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run)?;
    Ok(program.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

fn run() -> ExitCode {
    workbench::logging::to_standard_error();
    let result = match Command::parse() {
        Command::Translate(arguments) => arguments.run(),
        Command::Segments(arguments) => arguments.run(),
        Command::Replay(arguments) => arguments.run(),
        Command::Evaluate(arguments) => arguments.run(),
        Command::Simulate(arguments) => arguments.run(),
        Command::Score(arguments) => arguments.run(),
        Command::Qe(arguments) => arguments.run(),
        Command::Text(arguments) => arguments.run(),
        Command::Train(arguments) => arguments.run(),
        Command::Models(arguments) => arguments.run(),
        Command::Project(arguments) => arguments.run(),
        Command::Client(arguments) => arguments.run(),
        Command::Memory(arguments) => arguments.run(),
        Command::Glossary(arguments) => arguments.run(),
        Command::Spelling(arguments) => arguments.run(),
        Command::Labels(arguments) => arguments.run(),
        Command::Campaign(arguments) => arguments.run(),
        Command::Culture(arguments) => arguments.run(),
        Command::Tokenizer(arguments) => arguments.run(),
        Command::Privacy(arguments) => arguments.run(),
        Command::Safety(arguments) => arguments.run(),
        Command::Interface(arguments) => arguments.run(),
        Command::Doctor(arguments) => arguments.run(),
        Command::Completions { shell } => {
            // The script goes to a buffer first, because `generate` panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "tarjuman", &mut script);
            output::print(script)
        }
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            output::note(format!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Returns whether the error only means that a reader such as `head` has closed standard output.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
