//! The int8 kernel for any processor, and the reference for the others.

use std::ops::Range;

use super::{GROUP, Lookahead, PANEL, Product, Tile};

struct Portable;

/// # Safety
/// No other thread is given these blocks.
pub(super) unsafe fn multiply(product: &Product, blocks: Range<usize>) {
    // SAFETY: as for this function.
    unsafe { product.compute::<Portable>(blocks) }
}

impl Tile for Portable {
    const ROWS: usize = 1;

    #[inline(always)]
    unsafe fn sums<const ROWS: usize>(
        rows: [&[u32]; ROWS],
        weights: &[[i8; PANEL * GROUP]],
        _: Lookahead,
    ) -> [[i32; PANEL]; ROWS] {
        rows.map(|row| {
            let mut sums = [0; PANEL];
            for (inputs, line) in row.iter().zip(weights) {
                for (sum, weights) in sums.iter_mut().zip(line.as_chunks::<GROUP>().0) {
                    let products = inputs.to_ne_bytes().into_iter().zip(weights);
                    *sum +=
                        products.map(|(input, &weight)| i32::from(input) * i32::from(weight)).sum::<i32>();
                }
            }
            sums
        })
    }
}
