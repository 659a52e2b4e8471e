//! The benchmarks themselves are in Python, as the peers are.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup::{self, cargo};

const PEERS: &[&str] = &[
    "ctranslate2",
    "protobuf",
    "sacrebleu",
    "sentence-transformers",
    "sentencepiece",
    "torch",
    "transformers",
];

pub fn run(shell: &Shell, parts: &[String]) -> Result<()> {
    setup::system_packages(shell, &["time"])?;
    let gpu = setup::gpu_feature(shell).map(|feature| format!("--features={feature}"));
    cargo(cmd!(shell, "cargo build --release --locked --bin tarjuman {gpu...}")).run()?;
    let python = setup::python(shell, PEERS)?;
    Ok(cmd!(shell, "{python} xtask/bench/main.py {parts...}").run()?)
}

pub fn evaluate(shell: &Shell, flags: &[String]) -> Result<()> {
    cargo(cmd!(shell, "cargo build --release --locked --bin tarjuman")).run()?;
    let pools = ["yo", "ig", "sw", "hi", "de"].map(|language| format!("../shared/data/pools/en-{language}"));
    Ok(cmd!(
        shell,
        "target/release/tarjuman evaluate {pools...} --cache target/estimates.tarjuman {flags...}"
    )
    .run()?)
}
