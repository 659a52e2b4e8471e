//! Installing the Windows build under Wine, and doing with it what differs on Windows.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use super::FOLDER;

/// The one function that Rust's library needs and Debian's Wine 8 lacks, built on an older one that it has.
const RANDOM_BYTES: &str = "#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
";
const TRANSLATE: &str = "translate --from en --to de --arm t5-small";

struct Wine<'a> {
    shell: &'a Shell,
    prefix: PathBuf,
}

/// The models are those that `cargo xtask test` has downloaded, as Wine may not accept the certificates that this
/// system does.
pub fn try_out(shell: &Shell, installer: &Path) -> Result<()> {
    let root = shell.current_dir();
    let wine = Wine { shell, prefix: root.join(FOLDER).join("wine") };
    let job = format!("{FOLDER}/job");
    shell.remove_path(&job)?;
    let _within = shell.push_dir(shell.create_dir(&job)?);
    wine.command(installer).args(["/S", r"/D=C:\Tarjuman"]).run()?;
    let library = wine.prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
    cmd!(shell, "x86_64-w64-mingw32-gcc -shared -x c - -o {library}").stdin(RANDOM_BYTES).run()?;

    shell.copy_file(root.join("tests/fixtures/letter.docx"), "نامه.docx")?;
    translate_a_document(&wine, "job.tarjuman")?;
    let deep = ["a-folder-with-a-long-name"; 11].join("/");
    shell.create_dir(&deep)?;
    translate_a_document(&wine, &format!("{deep}/job.tarjuman"))?;
    go_on_after_a_kill(&wine)?;

    wine.command(&wine.installed("uninstall.exe")).args(["/S", r"_?=C:\Tarjuman"]).run()?;
    ensure!(!wine.installed("tarjuman.exe").exists(), "the uninstaller has left the program");
    eprintln!("The installer and the command line work under Wine.");
    Ok(())
}

fn translate_a_document(wine: &Wine, project: &str) -> Result<()> {
    wine.tarjuman(&format!("{TRANSLATE} نامه.docx --project {project} -o draft.docx")).run()?;
    wine.tarjuman(&format!("project edit {project} 1 Grüße --confirm")).run()?;
    wine.tarjuman(&format!("project restore {project}")).run()?;
    wine.tarjuman(&format!("project edit {project} 1 Grüße --confirm")).run()?;
    wine.tarjuman(&format!("project export {project} -o final.docx")).run()?;
    let text = wine.tarjuman("segments final.docx --from de").read()?;
    ensure!(text.contains("Grüße") && text.contains("Garten"), "the document is not translated: {text}");
    wine.tarjuman(&format!("project delete {project} --yes")).run()?;
    Ok(wine.shell.remove_path("final.docx")?)
}

/// A killed job leaves its lease on the document, which the next one must take over.
fn go_on_after_a_kill(wine: &Wine) -> Result<()> {
    const LINES: usize = 300;
    let lines: String = (1..=LINES).map(|number| format!("Bus {number} is late again today.\n")).collect();
    wine.shell.write_file("buses.txt", lines)?;
    let translate = format!("{TRANSLATE} buses.txt --lines --project buses.tarjuman");
    let mut job = Command::from(wine.tarjuman(&translate)).stdout(Stdio::piped()).spawn()?;
    let listing =
        || wine.tarjuman("project segments buses.tarjuman --only machine").quiet().ignore_stderr().read();
    while !listing().is_ok_and(|drafts| drafts.contains("Bus")) && job.try_wait()?.is_none() {
        sleep(Duration::from_millis(200));
    }
    wine.command("taskkill".as_ref()).args(["/F", "/IM", "tarjuman.exe"]).run()?;
    ensure!(job.wait_with_output()?.stdout.is_empty(), "the job had ended before it was killed");
    let text = wine.tarjuman(&translate).read()?;
    ensure!(text.lines().count() == LINES && !text.contains("is late"), "the killed job was not completed");
    Ok(())
}

impl Wine<'_> {
    fn command(&self, program: &Path) -> Cmd<'_> {
        let usual_cache = std::env::home_dir().unwrap_or_default().join(".cache/huggingface/hub");
        cmd!(self.shell, "wine {program}")
            .env("WINEPREFIX", &self.prefix)
            .envs([("WINEDEBUG", "-all"), ("TARJUMAN_ENCODER", "minilm"), ("LC_ALL", "C.UTF-8")])
            .env("HF_HUB_CACHE", self.shell.var_os("HF_HUB_CACHE").unwrap_or(usual_cache.into()))
            .env_remove("TARJUMAN_HOME")
    }

    fn installed(&self, name: &str) -> PathBuf {
        self.prefix.join("drive_c/Tarjuman").join(name)
    }

    fn tarjuman(&self, arguments: &str) -> Cmd<'_> {
        self.command(&self.installed("tarjuman.exe")).args(arguments.split(' '))
    }
}
