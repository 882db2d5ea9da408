//! Moving numbers between records in memory and lanes.

use bytemuck::{Pod, bytes_of, bytes_of_mut, pod_read_unaligned};
use fearless_simd::{f32x4, f32x8, prelude::*};

const ROW_BYTES: usize = size_of::<[f32; 4]>();

/// Four consecutive numbers of each of eight records, with a record in each lane. `offset` is in
/// bytes, as `offset_of!` gives it.
#[inline(always)]
pub(crate) fn gather<S: Simd, T: Pod>(simd: S, records: &[&T; 8], offset: usize) -> [f32x8<S>; 4] {
    let mut rows = [f32x4::splat(simd, 0.0); 8];
    for (values, &record) in rows.iter_mut().zip(records) {
        *values = row(record, offset).simd_into(simd);
    }
    transpose_halves([
        rows[0].combine(rows[4]),
        rows[1].combine(rows[5]),
        rows[2].combine(rows[6]),
        rows[3].combine(rows[7]),
    ])
}

/// Eight records to [`gather`] from. If they are all one, that takes no transposing.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a, T> {
    pub lanes: &'a [&'a T; 8],
    pub are_one: bool,
}

impl<T: Pod> Records<'_, T> {
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, offset: usize) -> [f32x8<S>; 4] {
        if !self.are_one {
            return gather(simd, self.lanes, offset);
        }
        let [a, b, c, d] = row(self.lanes[0], offset);
        [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)]
    }
}

#[inline(always)]
fn row<T: Pod>(record: &T, offset: usize) -> [f32; 4] {
    pod_read_unaligned(&bytes_of(record)[offset..][..ROW_BYTES])
}

/// The reverse of [`gather`]. `records` gives each lane's in turn.
#[inline(always)]
pub(crate) fn scatter<'a, S: Simd, T: Pod>(
    records: impl IntoIterator<Item = &'a mut T>,
    offset: usize,
    columns: [f32x8<S>; 4],
) {
    for (row, record) in to_rows(columns).iter().zip(records) {
        bytes_of_mut(record)[offset..][..ROW_BYTES].copy_from_slice(bytes_of(&row.to_array()));
    }
}

/// Turns four columns of eight values into eight rows of four.
#[inline(always)]
pub(crate) fn to_rows<S: Simd>(columns: [f32x8<S>; 4]) -> [f32x4<S>; 8] {
    let simd = columns[0].simd;
    let [a, b, c, d] = transpose_halves(columns);
    let (a, b) = (simd.split_f32x8(a), simd.split_f32x8(b));
    let (c, d) = (simd.split_f32x8(c), simd.split_f32x8(d));
    [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1]
}

/// Transposes the 4×4 matrix in the low halves, and the one in the high halves.
#[inline(always)]
fn transpose_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (zip_halves(a, c), zip_halves(b, d));
    let ((first, second), (third, fourth)) = (zip_halves(ac_low, bd_low), zip_halves(ac_high, bd_high));
    [first, second, third, fourth]
}

/// Interleaves within each half: `a0 b0 a1 b1 | a4 b4 a5 b5` and `a2 b2 a3 b3 | a6 b6 a7 b7`.
#[inline(always)]
pub(crate) fn zip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let simd = a.simd;
    // AVX2 does each in one instruction, which the portable operations cannot ask for.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let (low, high) = avx2::zip_halves(avx2, a.to_array(), b.to_array());
        return (low.simd_into(simd), high.simd_into(simd));
    }
    let (a, b) = (simd.split_f32x8(a), simd.split_f32x8(b));
    (a.0.zip_low(b.0).combine(a.1.zip_low(b.1)), a.0.zip_high(b.0).combine(a.1.zip_high(b.1)))
}

/// `a0 b0 c0 a1`, `b1 c1 a2 b2` and `c2 a3 b3 c3`.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, reason = "only AVX2 needs the token"))]
pub(crate) fn zip_three<S: Simd>(simd: S, [a, b, c]: [[f64; 4]; 3]) -> [[f64; 4]; 3] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return avx2::zip_three(avx2, [a, b, c]);
    }
    [[a[0], b[0], c[0], a[1]], [b[1], c[1], a[2], b[2]], [c[2], a[3], b[3], c[3]]]
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn zip_three(_avx2: Avx2, columns: [[f64; 4]; 3]) -> [[f64; 4]; 3] {
            let [a, b, c] = cast(columns);
            let (ab, ca, bc) =
                (_mm256_unpacklo_pd(a, b), _mm256_blend_pd::<0b1010>(c, a), _mm256_unpackhi_pd(b, c));
            cast([
                _mm256_permute2f128_pd::<0x20>(ab, ca),
                _mm256_blend_pd::<0b1100>(bc, ab),
                _mm256_permute2f128_pd::<0x31>(ca, bc),
            ])
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn zip_halves(_avx2: Avx2, a: [f32; 8], b: [f32; 8]) -> ([f32; 8], [f32; 8]) {
            let (a, b) = (cast(a), cast(b));
            (cast(_mm256_unpacklo_ps(a, b)), cast(_mm256_unpackhi_ps(a, b)))
        }
    );
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn every_level_moves_numbers_alike() {
        let records: [[f32; 5]; 8] =
            std::array::from_fn(|lane| [0, 1, 2, 3, 4].map(|i| (10 * lane + i) as f32));
        for level in [Level::new(), Level::baseline()] {
            let columns = [[0.0, 3.0, 6.0, 9.0], [1.0, 4.0, 7.0, 10.0], [2.0, 5.0, 8.0, 11.0]];
            let zipped = dispatch!(level, simd => zip_three(simd, columns));
            assert!(zipped.as_flattened().iter().copied().eq((0..12).map(f64::from)), "{zipped:?}");

            let mut reversed = [[0.0_f32; 4]; 8];
            dispatch!(level, simd => {
                let columns = gather(simd, &records.each_ref(), 4);
                assert_eq!(columns[2].to_array(), records.map(|record| record[3]));
                scatter(reversed.iter_mut().rev(), 0, columns);
            });
            assert!(reversed.iter().rev().zip(&records).all(|(found, record)| found[..] == record[1..]));
        }
    }
}
