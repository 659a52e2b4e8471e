//! Building for Windows on Linux, with MinGW, and doing a job with the result under Wine.

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::{PROGRAMS, setup};

const TARGET: &str = "x86_64-pc-windows-gnu";
const FOLDER: &str = "target/windows";
/// The one function that Rust's library needs and Debian's Wine 8 lacks, built on an older one that it has.
const RANDOM_BYTES: &str = "#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
";

pub fn run(shell: &Shell) -> Result<()> {
    setup::system_packages(shell, &["g++-mingw-w64-x86-64-posix", "wine", "wine64"])?;
    setup::front_end(shell)?;
    cross(shell, "build")?.args(["--package", "tarjuman"]).run()?;
    translate_under_wine(shell)?;
    Ok(cross(shell, "check")?.args(PROGRAMS).run()?)
}

/// Translates a Word document with a project, and exports it again. The models are those that `cargo xtask test` has
/// downloaded, as Wine may not accept the certificates that this system does.
fn translate_under_wine(shell: &Shell) -> Result<()> {
    let root = shell.current_dir();
    let job = format!("{FOLDER}/job");
    shell.remove_path(&job)?;
    let _within = shell.push_dir(shell.create_dir(&job)?);
    shell.copy_file(root.join("tests/fixtures/letter.docx"), "نامه.docx")?;
    cmd!(shell, "x86_64-w64-mingw32-gcc -shared -x c - -o bcryptprimitives.dll").stdin(RANDOM_BYTES).run()?;
    let program = root.join(FOLDER).join(TARGET).join("debug/tarjuman.exe");
    let usual_cache = std::env::home_dir().unwrap_or_default().join(".cache/huggingface/hub");
    let cache = shell.var_os("HF_HUB_CACHE").unwrap_or(usual_cache.into());
    let tarjuman = |arguments: &str| {
        cmd!(shell, "wine {program}")
            .args(arguments.split(' '))
            .env("WINEPREFIX", root.join(FOLDER).join("wine"))
            .envs([("WINEDEBUG", "-all"), ("TARJUMAN_ENCODER", "minilm"), ("LC_ALL", "C.UTF-8")])
            .env("HF_HUB_CACHE", &cache)
            .env_remove("TARJUMAN_HOME")
            .read()
    };
    tarjuman("translate نامه.docx --from en --to de --arm t5-small --project job.tarjuman -o draft.docx")?;
    tarjuman("project edit job.tarjuman 1 Grüße --confirm")?;
    tarjuman("project export job.tarjuman -o final.docx")?;
    tarjuman("project add read.tarjuman final.docx --from de --to en")?;
    let text = tarjuman("project segments read.tarjuman")?;
    println!("{text}");
    ensure!(text.contains("Grüße") && text.contains("Garten"), "the document is not translated");
    Ok(())
}

/// A cargo command for Windows.
fn cross<'a>(shell: &'a Shell, command: &str) -> Result<Cmd<'a>> {
    // The standard library is built from its sources, which leaves out two objects that only 32-bit programs use.
    let objects = shell.create_dir(format!("{FOLDER}/objects"))?.canonicalize()?;
    for name in ["rsbegin.o", "rsend.o"] {
        cmd!(shell, "x86_64-w64-mingw32-as /dev/null -o {objects}/{name}").quiet().run()?;
    }
    let flags = ["--locked", "--target", TARGET, "--target-dir", FOLDER];
    Ok(setup::cross_cargo(shell, command)?
        .args(flags)
        .env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS", format!("-L{}", objects.display())))
}
