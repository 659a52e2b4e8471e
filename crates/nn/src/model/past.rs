//! What a decoder remembers between steps.

use candle_core::Tensor;

use crate::Result;

/// A layer's keys and values for every token that it has been fed, in that order.
#[derive(Default)]
pub(crate) struct Past {
    rows: Option<Tensor>,
    filled: usize,
}

impl Past {
    /// The steps that the first allocation has room for.
    const FIRST_STEPS: usize = 32;

    pub(super) fn append(&mut self, new: &Tensor) -> Result<&Tensor> {
        let (count, width) = new.dims2()?;
        let rows = match self.rows.take() {
            Some(rows) if self.filled + count <= rows.dim(0)? => rows,
            full => {
                let room = (2 * (self.filled + count)).max(count.min(128) * Self::FIRST_STEPS);
                let larger = Tensor::zeros((room, width), new.dtype(), new.device())?;
                if let Some(full) = full {
                    larger.slice_set(&full.narrow(0, 0, self.filled)?, 0, 0)?;
                }
                larger
            }
        };
        rows.slice_set(&new.contiguous()?, 0, self.filled)?;
        self.filled += count;
        Ok(self.rows.insert(rows))
    }
}
