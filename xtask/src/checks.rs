//! What CI runs, and the pictures that its tests take.

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use crate::setup::{self, FOR_BUILDING, FOR_TESTING, cargo, npm};

pub fn test(shell: &Shell, filter: Option<String>) -> Result<()> {
    setup::system_packages(shell, &[FOR_BUILDING, FOR_TESTING].concat())?;
    let path = setup::path_with_llama_server(shell)?;
    // Hugging Face's trl ships the chat templates of real models, and nothing else of it is used.
    setup::python(shell, &["--no-deps", "--upgrade", "--target", "target/trl", "trl==1.21.0"])?;
    setup::front_end(shell)?;
    npm(shell).arg("test").run()?;
    // The window's tests start the Lab, which has no test of its own to have it built.
    cargo(cmd!(shell, "cargo build --workspace --all-targets --locked")).run()?;
    // A hub that refuses a model is the one cause of a skip that `TARJUMAN_STRICT_TESTS` allows.
    if shell.var_os("TARJUMAN_ENCODER").is_none()
        && cmd!(shell, "target/debug/tarjuman models download labse").run().is_err()
    {
        eprintln!("SKIPPED: LaBSE cannot be downloaded, so it is not tested. MiniLM scores in its place.");
        shell.set_var("TARJUMAN_ENCODER", "minilm");
    }
    keep_out_of_home(shell);
    let flags = ["test", "--workspace", "--locked", "--no-fail-fast"];
    // Two tests run at a time, as loading a model keeps only one core busy.
    let headless =
        cargo(cmd!(shell, "cargo {flags...} --lib --bin tarjuman-desktop --test headless").args(&filter))
            .envs([("PATH", path), ("RUST_TEST_THREADS", "2".into())])
            .run();
    let window = cargo(with_display(shell).args(flags).args(["--test", "window"]).args(&filter)).run();
    Ok(headless.and(window)?)
}

/// The screenshots of the window's tests that the manual shows.
const MANUAL_PICTURES: &[&str] = &[
    "delivery-job",
    "delivery-review",
    "first-start",
    "job-check",
    "job-match",
    "learning",
    "linguist",
    "privacy",
    "side-by-side",
    "spans",
];

/// Runs the kill tests with `factor` times their usual number of kills.
pub fn kills(shell: &Shell, factor: u32) -> Result<()> {
    shell.set_var("TARJUMAN_KILL_FACTOR", factor.to_string());
    test(shell, Some("kills::".into()))
}

pub fn screenshots(shell: &Shell) -> Result<()> {
    setup::system_packages(shell, &[FOR_BUILDING, FOR_TESTING].concat())?;
    setup::front_end(shell)?;
    cargo(cmd!(shell, "cargo build --workspace --all-targets --locked")).run()?;
    keep_out_of_home(shell);
    let tests = with_display(shell).args(["test", "--workspace", "--locked", "--test", "window"]);
    cargo(tests).env("GDK_SCALE", "2").run()?;
    for name in MANUAL_PICTURES {
        let taken = format!("target/tmp/screenshots/{name}-light.png");
        let kept = format!("docs/images/{name}.png");
        cmd!(shell, "convert {taken} -resize 1366x +dither -colors 128 -strip {kept}").run()?;
    }
    Ok(())
}

/// Sets `TARJUMAN_HOME` to a temporary folder, so that tests leave no backups in the developer's own.
pub fn keep_out_of_home(shell: &Shell) {
    let home = shell.current_dir().join("target/tmp/home");
    shell.remove_path(&home).ok();
    shell.set_var("TARJUMAN_HOME", home);
}

/// `cargo`, with a display of its own.
pub fn with_display(shell: &Shell) -> Cmd<'_> {
    // Without `-noreset` the display restarts between two tests, while the next window connects.
    match cfg!(target_os = "linux") {
        true => {
            cmd!(shell, "xvfb-run --auto-servernum '--server-args=-screen 0 2880x1800x24 -noreset' cargo")
                .env("GDK_BACKEND", "x11")
        }
        false => cmd!(shell, "cargo"),
    }
}

pub fn lint(shell: &Shell) -> Result<()> {
    setup::system_packages(shell, FOR_BUILDING)?;
    setup::front_end(shell)?;
    if !setup::succeeds(cmd!(shell, "cargo clippy --version"))
        || !setup::succeeds(cmd!(shell, "cargo fmt --version"))
    {
        cmd!(shell, "rustup component add clippy rustfmt").run()?;
    }
    cmd!(shell, "cargo fmt --all --check").run()?;
    npm(shell).args(["run", "lint"]).run()?;
    let python = setup::python(shell, &["ruff==0.17.8", "mypy"])?;
    cmd!(shell, "{python} -m ruff check --quiet").run()?;
    cmd!(shell, "{python} -m ruff format --check --quiet").run()?;
    let sources = ["xtask/bench", "ui/src/fonts/build.py"];
    cmd!(shell, "{python} -m mypy --strict --ignore-missing-imports --no-site-packages {sources...}")
        .run()?;
    Ok(cargo(cmd!(
        shell,
        "cargo clippy --workspace --all-targets --features fuzz/libfuzzer --locked -- -D warnings"
    ))
    .run()?)
}
