//! Installing what a task needs, and nothing that is there already.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

/// The Debian packages that a build needs.
pub const FOR_BUILDING: &[&str] = &[
    "build-essential",
    "pkg-config",
    "libwebkit2gtk-4.1-dev",
    "fonts-noto-core",
    "libxkbcommon-x11-0",
    "libgl1",
];
pub const FOR_TESTING: &[&str] = &[
    "xvfb",
    "xauth",
    "webkit2gtk-driver",
    "xdotool",
    "imagemagick",
    "gettext",
    "libxml2-utils",
    "libreoffice-calc",
    "libreoffice-impress",
    "libreoffice-writer",
    "python3",
    // `kill`, `unshare` and `mount`.
    "procps",
    "util-linux",
    "mount",
];

pub fn succeeds(command: Cmd) -> bool {
    command.quiet().ignore_stdout().ignore_stderr().run().is_ok()
}

/// A cargo command without the variables that describe this crate, which would make build scripts run again.
pub fn cargo(command: Cmd) -> Cmd {
    let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    names
        .filter(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        .fold(command, Cmd::env_remove)
}

pub fn system_packages(shell: &Shell, packages: &[&str]) -> Result<()> {
    if !succeeds(cmd!(shell, "apt-get --version")) {
        if cfg!(target_os = "linux") {
            eprintln!("This system has no apt-get. It needs its own forms of: {}", packages.join(" "));
        }
        return Ok(());
    }
    let is_missing = |package: &&&str| {
        let status = cmd!(shell, "dpkg-query --status {package}").ignore_stderr().read();
        !status.is_ok_and(|status| status.contains("install ok installed"))
    };
    let missing: Vec<&&str> = packages.iter().filter(is_missing).collect();
    if !missing.is_empty() {
        let runner = if cmd!(shell, "id -u").read()? == "0" { "env" } else { "sudo" };
        cmd!(shell, "{runner} apt-get update -qq").run()?;
        cmd!(shell, "{runner} DEBIAN_FRONTEND=noninteractive apt-get install -y -qq {missing...}")
            .ignore_stdout()
            .run()?;
    }
    Ok(())
}

pub fn npm(shell: &Shell) -> Cmd<'_> {
    shell.cmd(if cfg!(windows) { "npm.cmd" } else { "npm" }).args(["--prefix", "ui", "--loglevel", "error"])
}

pub fn front_end(shell: &Shell) -> Result<()> {
    let modified =
        |path: &str| shell.current_dir().join(path).metadata().and_then(|file| file.modified()).ok();
    if modified("ui/node_modules/.package-lock.json") < modified("ui/package-lock.json") {
        npm(shell).arg("ci").run()?;
    }
    Ok(npm(shell).args(["run", "build"]).run()?)
}

/// The interpreter of a private Python environment that has `packages`. The product never needs it.
pub fn python(shell: &Shell, packages: &[&str]) -> Result<PathBuf> {
    let folder = Path::new("target/python");
    let python =
        shell.current_dir().join(folder).join(if cfg!(windows) { "Scripts/python" } else { "bin/python" });
    if !succeeds(cmd!(shell, "{python} -m pip --version")) {
        system_packages(shell, &["python3-venv"])?;
        cmd!(shell, "python3 -m venv {folder}").run()?;
    }
    cmd!(shell, "{python} -m pip install --quiet --disable-pip-version-check {packages...}").run()?;
    Ok(python)
}

/// The folder of a private environment with these conda-forge packages. It needs `micromamba`.
pub fn conda(shell: &Shell, name: &str, packages: &[&str]) -> Result<PathBuf> {
    let folder = shell.current_dir().join("target").join(name);
    if !folder.join("bin").exists() {
        cmd!(shell, "micromamba create --yes --quiet --prefix {folder} --channel conda-forge {packages...}")
            .run()?;
    }
    Ok(folder)
}

/// A cargo command that builds the standard library too. conda-forge has each compiler's sources, but not each one's
/// library for every other system.
pub fn cross_cargo<'a>(shell: &'a Shell, command: &str) -> Result<Cmd<'a>> {
    let version = env!("CARGO_PKG_RUST_VERSION");
    let packages = [format!("rust={version}"), format!("rust-src={version}")];
    let toolchain = conda(shell, "cross-toolchain", &packages.each_ref().map(String::as_str))?;
    Ok(cargo(cmd!(shell, "{toolchain}/bin/cargo {command} -Zbuild-std"))
        // rustup's libraries would lead that compiler to rustup's sources.
        .env_remove("LD_LIBRARY_PATH")
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTC", toolchain.join("bin/rustc")))
}

/// `PATH`, with `folders` at its end.
pub fn path_with(folders: impl IntoIterator<Item = PathBuf>) -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(env::split_paths(&path).chain(folders))?)
}

/// `PATH`, with `llama-server` on it. Debian has no llama.cpp, so `micromamba` installs it from conda-forge.
pub fn path_with_llama_server(shell: &Shell) -> Result<OsString> {
    let is_installed = succeeds(cmd!(shell, "llama-server --version"));
    if is_installed {
        return path_with(None);
    }
    let is_cached = shell.path_exists("target/llama.cpp/bin");
    if !is_cached && !succeeds(cmd!(shell, "micromamba --version")) {
        let problem = "llama-server is missing, and so is micromamba, which would install it";
        ensure!(shell.var_os("TARJUMAN_STRICT_TESTS").is_none(), "{problem}");
        eprintln!("SKIPPED: {problem}.");
        return path_with(None);
    }
    let environment = conda(shell, "llama.cpp", &["llama.cpp=*=cpu*"])?;
    path_with([environment.join("bin")])
}

/// The cargo feature for this machine's GPU, if it has one and the tools to build for it.
pub fn gpu_feature(shell: &Shell) -> Option<&'static str> {
    if cfg!(all(target_os = "macos", target_arch = "aarch64")) {
        return Some("metal");
    }
    let has_gpu = succeeds(cmd!(shell, "nvidia-smi"));
    let has_compiler = succeeds(cmd!(shell, "nvcc --version"));
    if has_gpu && !has_compiler {
        eprintln!("This machine has an NVIDIA GPU, but no nvcc. Install the CUDA toolkit to use it.");
    }
    (has_gpu && has_compiler).then_some("cuda")
}
