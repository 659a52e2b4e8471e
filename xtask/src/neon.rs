//! Testing the Arm kernels on an x86 machine, under QEMU.

use anyhow::Result;
use xshell::Shell;

use crate::setup;

const TARGET: &str = "aarch64-unknown-linux-gnu";

pub fn test(shell: &Shell) -> Result<()> {
    setup::system_packages(shell, &["g++-aarch64-linux-gnu", "qemu-user"])?;
    let flags = "--locked -p nn --lib --target-dir target/arm".split(' ');
    Ok(setup::cross_cargo(shell, "test")?
        .args(flags)
        .args(["--target", TARGET, "--", "kernels::", "--skip", "cuda"])
        .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc")
        .env(
            "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER",
            "qemu-aarch64 -cpu max -L /usr/aarch64-linux-gnu",
        )
        // The gemm crate's half-precision code does not compile without this feature.
        .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS", "-C target-feature=+fp16")
        .run()?)
}
