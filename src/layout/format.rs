//! How an attribute's numbers become bits. `shaders/formats.wgsl` packs what bending changes in the same way.

use half::f16;

/// The largest finite f16.
const MAX_HALF: f32 = 65504.0;

/// How an attribute is stored. The names are wgpu's.
///
/// A packed normal or tangent is no longer quite of unit length, so normalize it in your shader. Its fourth
/// number is 1 for a normal, and for a tangent the sign of its handedness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VertexFormat {
    /// One `f32`, in 4 bytes.
    Float32,
    /// Two `f32`, in 8 bytes.
    Float32x2,
    /// Three `f32`, in 12 bytes.
    Float32x3,
    /// Four `f32`, in 16 bytes.
    Float32x4,
    /// One `u32`, for a custom attribute.
    Uint32,
    /// Two `u32`, for a custom attribute.
    Uint32x2,
    /// Three `u32`, for a custom attribute.
    Uint32x3,
    /// Four `u32`, for a custom attribute.
    Uint32x4,
    /// A normal or tangent in 8 bytes, which turns it by up to 0.002°.
    Snorm16x4,
    /// A normal or tangent in 4 bytes, which turns it by up to 0.4°.
    Snorm8x4,
    /// A normal or tangent in 4 bytes, which turns it by up to 0.1°. WebGPU reads only the unsigned kind, so
    /// your shader must take `2 * value - 1` of all four numbers.
    Unorm10_10_10_2,
    /// UVs in 4 bytes, each within 1/2048 of its size. The mesh's must be within ±65,504, and a
    /// [`DistanceUv`](crate::DistanceUv) stops there.
    Float16x2,
    /// UVs in 4 bytes, each within 8e-6. They must be from 0 to 1, which rules out a `DistanceUv`.
    Unorm16x2,
    /// A colour in 4 bytes, each channel clamped to be from 0 to 1, and then within 0.002.
    Unorm8x4,
}

/// A normalized format: the bits of each number, from the lowest, and whether they are signed.
struct Normalized {
    bits: [u32; 4],
    is_signed: bool,
}

impl Normalized {
    /// The integer that stands for 1 in a number of this many bits.
    #[inline]
    fn one(&self, bits: u32) -> f32 {
        ((1_u32 << (bits - u32::from(self.is_signed))) - 1) as f32
    }

    #[inline]
    fn encode(&self, value: [f32; 4]) -> u64 {
        let least = if self.is_signed { -1.0 } else { 0.0 };
        self.bits.into_iter().zip(value).rfold(0, |packed, (bits, number)| {
            let scaled = number.clamp(least, 1.0) * self.one(bits);
            let rounded = (scaled + 0.5_f32.copysign(scaled)) as i64;
            packed << bits | (rounded as u64 & ((1 << bits) - 1))
        })
    }

    fn decode(&self, mut packed: u64) -> [f32; 4] {
        self.bits.map(|bits| {
            let unsigned = (packed & ((1 << bits) - 1)) as f32;
            packed >>= bits;
            let is_negative = self.is_signed && unsigned > self.one(bits);
            let integer = if is_negative { unsigned - (1 << bits) as f32 } else { unsigned };
            if bits == 0 { 0.0 } else { (integer / self.one(bits)).max(-1.0) }
        })
    }
}

impl VertexFormat {
    /// Returns the size of one value in this format, in bytes.
    #[inline]
    pub fn size(self) -> u32 {
        match self {
            Self::Float32x4 | Self::Uint32x4 => 16,
            Self::Float32x3 | Self::Uint32x3 => 12,
            Self::Float32x2 | Self::Uint32x2 | Self::Snorm16x4 => 8,
            _ => 4,
        }
    }

    #[inline]
    fn normalized(self) -> Option<Normalized> {
        let (bits, is_signed) = match self {
            Self::Snorm16x4 => ([16; 4], true),
            Self::Snorm8x4 => ([8; 4], true),
            Self::Unorm10_10_10_2 => ([10, 10, 10, 2], false),
            Self::Unorm16x2 => ([16, 16, 0, 0], false),
            Self::Unorm8x4 => ([8; 4], false),
            _ => return None,
        };
        Some(Normalized { bits, is_signed })
    }

    /// Whether a number takes less than 32 bits.
    #[inline]
    pub(crate) fn is_packed(self) -> bool {
        self == Self::Float16x2 || self.normalized().is_some()
    }

    /// The words of a value, of which the format has the first few.
    #[inline]
    pub(crate) fn encode(self, mut value: [f32; 4]) -> [u32; 4] {
        if self == Self::Float16x2 {
            let half = |number: f32| u32::from(f16::from_f32(number.clamp(-MAX_HALF, MAX_HALF)).to_bits());
            return [half(value[0]) | half(value[1]) << 16, 0, 0, 0];
        }
        let Some(normalized) = self.normalized() else { return value.map(f32::to_bits) };
        if normalized.is_signed || self == Self::Unorm10_10_10_2 {
            value[3] = if value[3] < 0.0 { -1.0 } else { 1.0 };
        }
        if self == Self::Unorm10_10_10_2 {
            value = value.map(|number| 0.5 * number + 0.5);
        }
        let packed = normalized.encode(value);
        [packed as u32, (packed >> 32) as u32, 0, 0]
    }

    /// The value that some words stand for.
    pub(crate) fn decode(self, words: [u32; 4]) -> [f32; 4] {
        if self == Self::Float16x2 {
            let [u, v] = [words[0], words[0] >> 16].map(|bits| f16::from_bits(bits as u16).to_f32());
            return [u, v, 0.0, 0.0];
        }
        let Some(normalized) = self.normalized() else { return words.map(f32::from_bits) };
        let value = normalized.decode(u64::from(words[0]) | u64::from(words[1]) << 32);
        if self == Self::Unorm10_10_10_2 { value.map(|number| 2.0 * number - 1.0) } else { value }
    }

    /// The most that storing changes a number that is in its range, and no larger than `size`.
    pub(crate) fn rounding(self, size: f64) -> f64 {
        // Half a step, and a hundredth of a step for the arithmetic in f32.
        const STEPS: f64 = 0.51;
        match (self, self.normalized()) {
            // An f16 has 11 significant bits, and even steps below 2⁻¹⁴.
            (Self::Float16x2, _) => size.max(f16::MIN_POSITIVE.into()) / 2048.0,
            (Self::Unorm10_10_10_2, _) => STEPS * 2.0 / 1023.0,
            (_, Some(normalized)) => STEPS / f64::from(normalized.one(normalized.bits[0])),
            (_, None) => 0.0,
        }
    }

    /// The least and the greatest number that it can hold of a UV or a colour.
    pub(crate) fn range(self) -> [f32; 2] {
        match self {
            Self::Float16x2 => [-MAX_HALF, MAX_HALF],
            Self::Unorm16x2 | Self::Unorm8x4 => [0.0, 1.0],
            _ => [f32::NEG_INFINITY, f32::INFINITY],
        }
    }
}
