//! The int8 kernel for Arm processors that have dot products.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::ops::Range;

use super::{GROUP, Kernel, Lookahead, PANEL, Product, Tile};

/// The registers that hold a line of weights.
const VECTORS: usize = PANEL * GROUP / size_of::<int8x16_t>();

pub(super) fn supported() -> Option<Kernel> {
    is_aarch64_feature_detected!("dotprod").then_some(with_dot_products)
}

#[target_feature(enable = "neon,dotprod")]
unsafe fn with_dot_products(product: &Product, blocks: Range<usize>) {
    // SAFETY: the contract of `Kernel`.
    unsafe { product.compute::<DotProducts>(blocks) }
}

struct DotProducts;

impl Tile for DotProducts {
    const ROWS: usize = 2;
    // `sdot` takes signed bytes on both sides.
    const OFFSET: i32 = 128;

    #[inline]
    #[target_feature(enable = "neon,dotprod")]
    unsafe fn sums<const ROWS: usize>(
        rows: [&[u32]; ROWS],
        weights: &[[i8; PANEL * GROUP]],
        lookahead: Lookahead,
    ) -> [[i32; PANEL]; ROWS] {
        let mut sums = [[vdupq_n_s32(0); VECTORS]; ROWS];
        // SAFETY: any bits are a vector, the sizes are equal, and `sdot`, which has no stable intrinsic,
        // touches only its registers.
        unsafe {
            for (group, line) in weights.iter().enumerate() {
                lookahead.fetch(group);
                let line: [int8x16_t; VECTORS] = std::mem::transmute_copy(line);
                for (row, sums) in rows.iter().zip(&mut sums) {
                    let inputs = vdupq_n_u32(row[group] ^ 0x8080_8080);
                    for (sum, weights) in sums.iter_mut().zip(line) {
                        asm!(
                            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
                            inout(vreg) *sum, in(vreg) inputs, in(vreg) weights,
                            options(pure, nomem, nostack, preserves_flags),
                        );
                    }
                }
            }
            std::mem::transmute_copy(&sums)
        }
    }
}
