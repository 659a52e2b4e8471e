use std::env;
use std::io::{Error, Result};
use std::path::PathBuf;
use std::process::Command;

const SOURCE: &str = "src/kernels/cuda/attention.cu";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={SOURCE}");
    if env::var_os("CARGO_FEATURE_CUDA").is_none() {
        return Ok(());
    }
    let output = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("attention.ptx");
    let status = Command::new("nvcc").args(["--ptx", SOURCE, "--output-file"]).arg(output).status()?;
    status.success().then_some(()).ok_or_else(|| Error::other("nvcc failed"))
}
