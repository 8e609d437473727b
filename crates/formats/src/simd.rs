//! The choice of instruction set, and what kernels share. Kernels are written once, over `fearless_simd`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x64, u8x16, u8x64};
use tictally_rules::errors::{Error, Result};
use tictally_rules::named_enum;

named_enum! {
    /// An instruction set for the CPU kernels and fast parsers.
    #[non_exhaustive]
    pub enum SimdLevel as "instruction set" {
        /// Plain Rust, for any processor.
        Portable = "portable",
        /// The x86-64 baseline.
        Sse2 = "sse2",
        /// x86-64 level 2.
        Sse42 = "sse4.2",
        /// x86-64 level 3.
        Avx2 = "avx2",
        /// AVX-512 as in Ice Lake, Zen 4 and later.
        Avx512 = "avx512",
        /// 64-bit Arm.
        Neon = "neon",
        /// WebAssembly's vectors.
        Simd128 = "simd128",
    }
}

impl SimdLevel {
    /// The instruction sets that this processor has, slowest first.
    pub fn available() -> Vec<Self> {
        Self::ALL.iter().copied().filter(|level| level.token().is_some()).collect()
    }

    #[doc(hidden)]
    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self::Portable)
    }

    /// The proof, which kernels demand, that this processor has the instruction set.
    #[doc(hidden)]
    pub fn require(self) -> Result<Level> {
        self.token().ok_or_else(|| {
            let names: Vec<_> = Self::available().into_iter().map(Self::name).collect();
            Error::options(format!("this processor lacks {self}: use one of {}", names.join(", ")))
        })
    }

    fn token(self) -> Option<Level> {
        match self {
            Self::Portable => Some(Level::fallback()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse2 => Level::new().as_sse2().map(Level::Sse2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse42 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Level::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128 => Level::new().as_wasm_simd128().map(Level::WasmSimd128),
            _ => None,
        }
    }
}

/// 2^64 over the golden ratio. A product with it mixes every bit into the top ones, which makes a hash.
pub const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A 16-entry table that every lane can index.
#[inline(always)]
pub fn table<S: Simd>(simd: S, entries: [u8; 16]) -> S::u8s {
    S::u8s::block_splat(u8x16::simd_from(simd, entries))
}

/// A table of `1 << index` as far as a byte holds it, and 0 from index 8 on.
#[inline(always)]
pub fn bit_table<S: Simd>(simd: S) -> S::u8s {
    table(simd, [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0])
}

/// The places of the `bits` that are set, lowest first, if one instruction packs them. The other lanes are zero.
#[inline(always)]
pub fn places_of<S: Simd>(simd: S, bits: u64) -> Option<u8x64<S>> {
    if S::u8s::LEN < 64 {
        return None;
    }
    Some(u8x64::from_fn(simd, |place| place as u8).compress(mask8x64::from_bitmask(simd, bits)))
}

/// Each bit is the XOR of `bits` up to it. Of a mask of quotes, that marks the bytes in strings.
#[inline(always)]
pub fn running_xor(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

/// Asks for the memory a little past `items`. The hardware's own prefetcher stops at each page's end.
#[inline(always)]
pub fn prefetch_ahead<T>(items: &[T]) {
    prefetch(items.as_ptr().wrapping_byte_add(2048));
}

#[inline(always)]
pub fn prefetch<T>(#[cfg_attr(not(target_arch = "x86_64"), expect(unused))] address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, whatever its address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;

    #[test]
    fn a_forced_level_is_the_one_that_runs() {
        for level in SimdLevel::available() {
            let ran = dispatch!(level.require().unwrap(), simd => std::any::type_name_of_val(&simd));
            let expected = level.name().replace("portable", "fallback").replace('.', "_");
            assert!(ran.to_lowercase().ends_with(&expected), "{level} ran as {ran}");
        }
    }
}
