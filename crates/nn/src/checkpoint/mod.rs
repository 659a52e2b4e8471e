//! Reading tensors from a checkpoint's files, a few rows at a time.

mod safetensors;

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use candle_core::{DType, Device, Tensor};
use serde::de::DeserializeOwned;

use crate::error::InFile;
use crate::{Error, Result};

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&fs::read(path).in_file(path)?).in_file(path)
}

/// The tensors in a model's folder, by name.
pub(crate) struct Checkpoint {
    tensors: HashMap<String, Stored>,
    /// Changes whenever a file of the checkpoint does.
    pub fingerprint: u64,
}

/// Where a tensor's values lie in its file.
#[derive(Clone)]
struct Place {
    start: u64,
    dtype: DType,
    shape: Vec<usize>,
}

/// A tensor that has not been read yet.
#[derive(Clone)]
pub(crate) struct Stored {
    file: Arc<(PathBuf, Mutex<File>)>,
    place: Place,
}

impl Checkpoint {
    pub fn open(folder: &Path) -> Result<Self> {
        let mut checkpoint = Self { tensors: HashMap::new(), fingerprint: 0 };
        checkpoint.add(&folder.join("model.safetensors"))?;
        Ok(checkpoint)
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        let mut file = File::open(path).in_file(path)?;
        let metadata = file.metadata().in_file(path)?;
        let places = safetensors::places(&mut file).in_file(path)?;
        let mut hasher = DefaultHasher::new();
        (self.fingerprint, path.canonicalize().ok(), metadata.len(), metadata.modified().ok())
            .hash(&mut hasher);
        self.fingerprint = hasher.finish();
        let file = Arc::new((path.to_owned(), Mutex::new(file)));
        for (name, place) in places {
            if place.end().is_none_or(|end| end > metadata.len()) {
                return Err(Error::file(path, "the file is cut short; download it again"));
            }
            self.tensors.insert(name, Stored { file: file.clone(), place });
        }
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    pub fn shape(&self, name: &str) -> Result<&[usize]> {
        Ok(&self.tensors.get(name).ok_or_else(|| Error::MissingTensor(name.into()))?.place.shape)
    }

    pub fn get(&self, name: &str, shape: &[usize]) -> Result<&Stored> {
        let found = self.shape(name)?;
        if found != shape || shape.contains(&0) {
            return Err(Error::WrongShape {
                name: name.into(),
                found: found.to_vec(),
                expected: shape.to_vec(),
            });
        }
        Ok(&self.tensors[name])
    }
}

impl Place {
    fn end(&self) -> Option<u64> {
        let bytes =
            self.shape.iter().try_fold(self.dtype.size_in_bytes(), |bytes, &side| bytes.checked_mul(side))?;
        self.start.checked_add(bytes as u64)
    }
}

impl Stored {
    pub fn row_count(&self) -> usize {
        self.place.shape[0]
    }

    /// The whole tensor, in f32 on the CPU.
    pub fn read(&self) -> Result<Tensor> {
        self.read_rows(std::iter::once(0..self.row_count()))
    }

    /// The given runs of rows, one after the other, in f32 on the CPU.
    pub fn read_rows(&self, runs: impl IntoIterator<Item = Range<usize>>) -> Result<Tensor> {
        let Place { start, dtype, shape } = &self.place;
        let row_bytes = shape[1..].iter().product::<usize>() * dtype.size_in_bytes();
        let (path, file) = &*self.file;
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = Vec::new();
        for rows in runs {
            if rows.end > self.row_count() {
                return Err(Error::file(
                    path,
                    format!("token {} is not in the model's vocabulary", rows.start),
                ));
            }
            let filled = bytes.len();
            bytes.resize(filled + rows.len() * row_bytes, 0);
            file.seek(SeekFrom::Start(start + (rows.start * row_bytes) as u64)).in_file(path)?;
            file.read_exact(&mut bytes[filled..]).in_file(path)?;
        }
        let shape = [&[bytes.len() / row_bytes], &shape[1..]].concat();
        Ok(Tensor::from_raw_buffer(&bytes, *dtype, &shape, &Device::Cpu)?.to_dtype(DType::F32)?)
    }
}
