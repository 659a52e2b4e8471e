use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    // The crate must compile before the front end is built, for linters and editors.
    let front_end = Path::new("../ui/dist");
    if !front_end.join("index.html").exists() {
        fs::create_dir_all(front_end)?;
        fs::write(front_end.join("index.html"), "The front end is not built. Run: cargo xtask start")?;
    }
    println!("cargo::rerun-if-changed=../ui/dist");
    tauri_build::build();
    Ok(())
}
