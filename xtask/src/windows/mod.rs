//! Building the programs and an installer for Windows, on Linux with MinGW and NSIS.

mod wine;

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use crate::{PROGRAMS, notices, setup};

const TARGET: &str = "x86_64-pc-windows-gnu";
const FOLDER: &str = "target/windows";

pub fn run(shell: &Shell) -> Result<()> {
    setup::system_packages(shell, &["g++-mingw-w64-x86-64-posix", "nsis", "wine", "wine64"])?;
    setup::front_end(shell)?;
    cross_build(shell)?.args(PROGRAMS).run()?;
    let installer = make_installer(shell)?;
    eprintln!("Made {}", installer.display());
    wine::try_out(shell, &installer)
}

/// The uninstaller in `packaging/windows.nsi` names the same files as are staged here.
fn make_installer(shell: &Shell) -> Result<PathBuf> {
    let stage = shell.current_dir().join(FOLDER).join("stage");
    shell.remove_path(&stage)?;
    shell.create_dir(&stage)?;
    let built = format!("{FOLDER}/{TARGET}/release");
    // The profile's `strip` leaves MinGW's symbols in.
    for name in ["tarjuman.exe", "tarjuman-desktop.exe", "tarjuman-lab.exe"] {
        cmd!(shell, "x86_64-w64-mingw32-strip {built}/{name} -o {stage}/{name}").run()?;
    }
    shell.copy_file(format!("{built}/WebView2Loader.dll"), &stage)?;
    shell.copy_file("LICENSE", &stage)?;
    let selection: Vec<String> =
        PROGRAMS.map(String::from).into_iter().chain([format!("--target={TARGET}")]).collect();
    shell.write_file(stage.join("NOTICES.md"), notices::collect(shell, &selection)?)?;
    let version = env!("CARGO_PKG_VERSION");
    let installer = shell.create_dir("target/package")?.join(format!("tarjuman_{version}_x64-setup.exe"));
    cmd!(
        shell,
        "makensis -V2 -DSTAGE={stage} -DVERSION={version} -DOUTPUT={installer} packaging/windows.nsi"
    )
    .run()?;
    Ok(installer)
}

fn cross_build(shell: &Shell) -> Result<Cmd<'_>> {
    // The standard library is built from its sources, which leaves out two objects that only 32-bit programs use.
    let objects = shell.create_dir(format!("{FOLDER}/objects"))?.canonicalize()?;
    for name in ["rsbegin.o", "rsend.o"] {
        cmd!(shell, "x86_64-w64-mingw32-as /dev/null -o {objects}/{name}").quiet().run()?;
    }
    let flags = ["--release", "--locked", "--target", TARGET, "--target-dir", FOLDER];
    Ok(setup::cross_cargo(shell, "build")?
        .args(flags)
        .env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS", format!("-L{}", objects.display())))
}
