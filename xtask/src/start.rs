//! From a clean clone to the first translation.

use std::process::Command;

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::PROGRAMS;
use crate::setup::{self, cargo};

/// The exit code of a window that has found no display.
const NO_DISPLAY: i32 = 3;

/// Installs what is missing, and builds all programs.
pub fn build(shell: &Shell) -> Result<()> {
    prepare_window(shell)?;
    Ok(cargo_build(shell, cmd!(shell, "cargo")).args(PROGRAMS).run()?)
}

/// Opens the window on the sample, or translates that on the command line if there is no display.
pub fn run(shell: &Shell) -> Result<()> {
    let is_set = |name: &str| shell.var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        eprintln!("There is no display, so the sample is translated on the command line.");
        setup::system_packages(shell, &["build-essential"])?;
        cargo_build(shell, cmd!(shell, "cargo")).arg("--package=tarjuman").run()?;
        return translate_sample(shell);
    }
    prepare_window(shell)?;
    // With all packages named, the libraries get the features that the other programs need, and are compiled once.
    cargo_build(shell, cmd!(shell, "cargo")).args(PROGRAMS).arg("--bin=tarjuman-desktop").run()?;
    let mut window = Command::from(cmd!(shell, "target/release/tarjuman-desktop --sample")).spawn()?;
    eprintln!("The command line and the Lab are built while the window is open.");
    let idle_cargo = if cfg!(unix) { cmd!(shell, "nice -n 19 cargo") } else { cmd!(shell, "cargo") };
    let built = cargo_build(shell, idle_cargo).args(PROGRAMS).run();
    let status = window.wait()?;
    built?;
    if status.code() == Some(NO_DISPLAY) {
        return translate_sample(shell);
    }
    ensure!(status.success(), "the window ended with {status}");
    Ok(())
}

fn prepare_window(shell: &Shell) -> Result<()> {
    setup::system_packages(shell, setup::FOR_BUILDING)?;
    setup::front_end(shell)
}

fn cargo_build<'a>(shell: &Shell, program: Cmd<'a>) -> Cmd<'a> {
    let gpu = setup::gpu_feature(shell).map(|feature| format!("--features={feature}"));
    cargo(program.args(["build", "--release", "--locked"]).args(gpu))
}

/// Translates the sample, corrects one segment, and shows how the others take that up.
fn translate_sample(shell: &Shell) -> Result<()> {
    let folder = shell.current_dir().join("target/sample");
    shell.remove_path(&folder)?;
    let folder = shell.create_dir(folder)?.canonicalize()?;
    let [output, project] = ["sample.de.txt", "sample.de.tarjuman"].map(|name| folder.join(name));
    let correction = include_str!("../../assets/sample-correction.txt").trim();
    let program = "target/release/tarjuman";
    // The smallest model and the smallest encoder give a result soonest.
    let _encoder = shell.push_env("TARJUMAN_ENCODER", "minilm");
    let flags = ["--from", "en", "--to", "de", "--arm", "t5-small"];
    cmd!(shell, "{program} translate assets/sample.txt {flags...} --project {project}").run()?;
    println!(
        "\nThe drafts call a market stall “Stall”, which is a stable. One correction teaches the others:\n"
    );
    cmd!(shell, "{program} project edit {project} 2 {correction} --confirm").run()?;
    cmd!(shell, "{program} project redraft {project}").run()?;
    cmd!(shell, "{program} project export {project} -o {output}").run()?;
    println!("\nThe translation is {}\nIts project is {}", output.display(), project.display());
    Ok(())
}
