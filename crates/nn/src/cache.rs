//! What takes long to work out from a model's weights is kept on the disk. It only saves time, so a full disk
//! is no reason to stop.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;

pub(crate) fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}

pub(crate) fn read_or_make<T: Serialize + DeserializeOwned>(
    path: &Path,
    make: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if let Some(kept) = fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
        return Ok(kept);
    }
    let made = make()?;
    serde_json::to_vec(&made).map_err(io::Error::from).and_then(|bytes| save(path, &bytes)).ok();
    Ok(made)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn a_figure_is_made_again_only_if_its_file_is_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/figure");
        assert!(read_or_make::<f32>(&path, || Err(Error::Cancelled)).is_err());
        assert_eq!(read_or_make(&path, || Ok(1f32 / 3.0)).unwrap(), 1.0 / 3.0);
        assert_eq!(read_or_make(&path, || Ok(2f32)).unwrap(), 1.0 / 3.0);
        fs::write(&path, "[0.").unwrap();
        assert_eq!(read_or_make(&path, || Ok(2f32)).unwrap(), 2.0);
        assert_eq!(read_or_make(&path.join("unwritable"), || Ok(3f32)).unwrap(), 3.0);
    }
}
