//! From a clean clone to the first translation.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::PROGRAMS;
use crate::setup::{self, cargo};

/// The exit code of a window that has found no display.
const NO_DISPLAY: i32 = 3;

/// Installs what is missing, and builds all programs.
pub fn build(shell: &Shell) -> Result<()> {
    setup::system_packages(shell, setup::FOR_BUILDING)?;
    setup::front_end(shell)?;
    build_packages(shell, &PROGRAMS)
}

/// Opens the window on the sample, or translates that on the command line if there is no display.
pub fn run(shell: &Shell) -> Result<()> {
    let is_set = |name: &str| shell.var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        eprintln!("There is no display, so the sample is translated on the command line.");
        setup::system_packages(shell, &["build-essential"])?;
        build_packages(shell, &["--package=tarjuman"])?;
        return translate_sample(shell);
    }
    build(shell)?;
    let status =
        std::process::Command::from(cmd!(shell, "target/release/tarjuman-desktop --sample")).status()?;
    if status.code() == Some(NO_DISPLAY) {
        return translate_sample(shell);
    }
    ensure!(status.success(), "the window ended with {status}");
    Ok(())
}

fn build_packages(shell: &Shell, packages: &[&str]) -> Result<()> {
    let gpu = setup::gpu_feature(shell).map(|feature| format!("--features={feature}"));
    Ok(cargo(cmd!(shell, "cargo build --release --locked {packages...} {gpu...}")).run()?)
}

fn translate_sample(shell: &Shell) -> Result<()> {
    let folder = shell.create_dir("target/sample")?.canonicalize()?;
    let [output, project] = ["sample.de.txt", "sample.de.tarjuman"].map(|name| folder.join(name));
    // The smallest model and the smallest encoder give a result soonest.
    let flags = ["--from", "en", "--to", "de", "--arm", "t5-small"];
    cmd!(
        shell,
        "target/release/tarjuman translate assets/sample.txt {flags...} -o {output} --project {project}"
    )
    .env("TARJUMAN_ENCODER", "minilm")
    .run()?;
    println!("\n{}", shell.read_file(&output)?);
    println!("The translation is {}\nIts project is {}", output.display(), project.display());
    Ok(())
}
