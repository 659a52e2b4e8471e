//! Matrix products in 8-bit integers.
//!
//! Weights have one scale for each output. Inputs have a scale and a zero point for each row, so a row's
//! result does not depend on its batch. The sums are exact, and so equal on every processor.

mod packed;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;
use std::sync::LazyLock;

use packed::{GROUP, Panel};
pub(crate) use packed::{PANEL, Packed};

use super::Rows;
use super::math::{ROUNDER, fold, larger};
use super::threads::{Disjoint, for_each_row, share};

/// The input rows that stay in the second-level cache while the weights stream past.
const ROW_BLOCK: usize = 128;

/// Computes some blocks of a product. Unsafe to call on a processor that lacks its instructions.
type Kernel = unsafe fn(&Product, Range<usize>);

/// The kernels that this processor can run, fastest first.
static KERNELS: LazyLock<Vec<Kernel>> = LazyLock::new(|| {
    let mut kernels = Vec::new();
    #[cfg(target_arch = "x86_64")]
    kernels.extend(x86::supported());
    kernels.push(portable::multiply as Kernel);
    kernels
});

/// `input` times the transposed weights, plus `bias`.
pub(crate) fn multiply(input: Rows, weights: &Packed, bias: Option<&[f32]>) -> Vec<f32> {
    multiply_with(KERNELS[0], input, weights, bias)
}

fn multiply_with(kernel: Kernel, input: Rows, weights: &Packed, bias: Option<&[f32]>) -> Vec<f32> {
    assert_eq!(input.width, weights.inputs);
    let mut output = vec![0.0; input.count * weights.outputs];
    let product = Product { input: Quantised::new(input), weights, bias, output: Disjoint::new(&mut output) };
    let blocks = input.count.div_ceil(ROW_BLOCK) * weights.panel_count();
    // SAFETY: `kernel` comes from `KERNELS`, and `share` gives each block to one call.
    share(blocks, input.count * input.width, |blocks| unsafe { kernel(&product, blocks) });
    output
}

/// Rows of bytes, each followed by its scale and its zero point.
struct Quantised {
    words: Vec<u32>,
    count: usize,
    groups: usize,
    stride: usize,
}

impl Quantised {
    fn new(input: Rows) -> Self {
        let groups = input.width.div_ceil(GROUP);
        // One more cache line also keeps rows of a power-of-two width out of the same cache set.
        let stride = groups + 16;
        let mut words = vec![0; input.count * stride];
        for_each_row(&mut words, stride, input.width, |row, words| {
            let (scale, zero) = quantise_row(input.row(row), bytemuck::cast_slice_mut(words));
            words[groups..groups + 2].copy_from_slice(&[scale.to_bits(), zero]);
        });
        Self { words, count: input.count, groups, stride }
    }

    /// The row's bytes in groups of four, its scale, and the byte that stands for zero.
    #[inline(always)]
    fn row(&self, row: usize) -> (&[u32], f32, i32) {
        let (groups, rest) = self.words[row * self.stride..].split_at(self.groups);
        (groups, f32::from_bits(rest[0]), rest[1] as i32)
    }
}

vectorised! {
    fn quantise_row(row: &[f32], bytes: &mut [u8]) -> (f32, u32) {
        let (below, above) = (fold(row, 0.0, |value| -value, larger), fold(row, 0.0, |value| value, larger));
        // 254 steps leave room for the rounding of the zero point.
        let scale = larger((below + above) / 254.0, 1e-30);
        let zero = (below / scale).ceil();
        let factor = 1.0 / scale;
        for (byte, value) in bytes.iter_mut().zip(row) {
            *byte = (value * factor + (zero + ROUNDER)).to_bits() as u8;
        }
        (scale, zero as u32)
    }
}

/// The integer core of a kernel.
trait Tile {
    /// The most rows whose sums fit in registers: 1, 2, 4 or 8.
    const ROWS: usize;
    /// What `sums` subtracts from each input byte.
    const OFFSET: i32 = 0;

    /// # Safety
    /// The processor has the instructions, and each row has as many groups as `weights`.
    unsafe fn sums<const ROWS: usize>(
        rows: [&[u32]; ROWS],
        weights: &[[i8; PANEL * GROUP]],
    ) -> [[i32; PANEL]; ROWS];
}

/// A product under way. Each of its blocks is [`ROW_BLOCK`] rows by one panel.
struct Product<'a> {
    input: Quantised,
    weights: &'a Packed,
    bias: Option<&'a [f32]>,
    output: Disjoint<'a, f32>,
}

impl Product<'_> {
    /// # Safety
    /// The processor has `T`'s instructions, and no other thread is given these blocks.
    #[inline(always)]
    unsafe fn compute<T: Tile>(&self, blocks: Range<usize>) {
        let panels = self.weights.panel_count();
        for block in blocks {
            let panel = self.weights.panel(block % panels);
            let mut row = block / panels * ROW_BLOCK;
            let end = self.input.count.min(row + ROW_BLOCK);
            while row < end {
                // SAFETY: as for this function.
                row += unsafe {
                    match T::ROWS.min(end - row) {
                        8.. => self.tile::<T, 8>(row, &panel),
                        4.. => self.tile::<T, 4>(row, &panel),
                        2.. => self.tile::<T, 2>(row, &panel),
                        _ => self.tile::<T, 1>(row, &panel),
                    }
                };
            }
        }
    }

    /// Returns the number of rows that it wrote.
    #[inline(always)]
    unsafe fn tile<T: Tile, const ROWS: usize>(&self, first_row: usize, panel: &Panel) -> usize {
        // SAFETY: the caller vouches for the processor, and `multiply_with` checked the widths.
        let sums = unsafe {
            T::sums::<ROWS>(std::array::from_fn(|row| self.input.row(first_row + row).0), panel.weights)
        };
        let columns = panel.first_output..self.weights.outputs.min(panel.first_output + PANEL);
        for (row, sums) in (first_row..).zip(&sums) {
            let (_, scale, zero) = self.input.row(row);
            let mut values = [0.0; PANEL];
            for column in 0..PANEL {
                let centred =
                    sums[column].wrapping_sub((zero - T::OFFSET).wrapping_mul(panel.totals[column]));
                values[column] = centred as f32 * (scale * panel.scales[column]);
            }
            for (value, bias) in
                values.iter_mut().zip(self.bias.map_or(&[][..], |bias| &bias[columns.clone()]))
            {
                *value += bias;
            }
            let start = row * self.weights.outputs;
            // SAFETY: these rows and columns belong to the caller's block alone.
            let output = unsafe { self.output.part(start + columns.start..start + columns.end) };
            match output.first_chunk_mut() {
                Some(whole) => *whole = values,
                None => output.copy_from_slice(&values[..columns.len()]),
            }
        }
        ROWS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::noise;

    fn packed(weights: &[f32], inputs: usize) -> Packed {
        let read = |rows: Range<usize>| Ok(weights[rows.start * inputs..rows.end * inputs].to_vec());
        Packed::convert(weights.len() / inputs, inputs, read).unwrap()
    }

    #[test]
    fn every_kernel_gives_the_same_product_and_it_is_close_to_the_exact_one() {
        for (rows, inputs, outputs) in [(1, 1, 1), (3, 7, 33), (15, 130, 31), (131, 67, 97), (0, 4, 4)] {
            let (input, weights, bias) =
                (noise(rows * inputs, 1), noise(outputs * inputs, 2), noise(outputs, 3));
            let (input, packed) = (Rows::packed(&input, inputs), packed(&weights, inputs));
            let product = multiply_with(portable::multiply, input, &packed, Some(&bias));
            for (index, value) in product.iter().enumerate() {
                let (row, output) = (input.row(index / outputs), index % outputs);
                let exact: f32 = row.iter().zip(&weights[output * inputs..]).map(|(a, b)| a * b).sum();
                assert!(
                    (value - exact - bias[output]).abs() < 0.012 * (inputs as f32).sqrt(),
                    "{value} for {exact}"
                );
            }
            for &kernel in KERNELS.iter() {
                assert_eq!(multiply_with(kernel, input, &packed, Some(&bias)), product);
            }
        }
    }

    #[test]
    fn extreme_values_do_not_saturate_and_zeros_stay_zero() {
        let input = [[1.0; 64], [-1.0; 64], [0.0; 64]].concat();
        for &kernel in KERNELS.iter() {
            let product = multiply_with(kernel, Rows::packed(&input, 64), &packed(&[-1.0; 64], 64), None);
            assert_eq!(
                product.iter().map(|value| (value * 1e3).round()).collect::<Vec<_>>(),
                [-64e3, 64e3, 0.0]
            );
        }
    }
}
