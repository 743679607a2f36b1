//! An array of zeros for random access.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

/// From this size an array has its own mapping, in huge pages where the system grants them. In
/// small pages, nearly every access to a large array would miss the address cache.
const HUGE_PAGE: usize = 2 << 20;

#[derive(Debug)]
pub(super) enum Zeroed {
    Small(Vec<u64>),
    Large(MmapMut),
}

impl Zeroed {
    /// At least `len` zeros.
    pub fn new(len: usize) -> Self {
        let bytes = len * size_of::<u64>();
        match (bytes >= HUGE_PAGE).then(|| MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE))) {
            Some(Ok(mapping)) => {
                // Only a hint, so a refusal changes nothing but speed.
                #[cfg(target_os = "linux")]
                let _ = mapping.advise(memmap2::Advice::HugePage);
                Self::Large(mapping)
            }
            _ => Self::Small(vec![0; len]),
        }
    }
}

impl Deref for Zeroed {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        match self {
            Self::Small(values) => values,
            Self::Large(mapping) => bytemuck::cast_slice(mapping),
        }
    }
}

impl DerefMut for Zeroed {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Small(values) => values,
            Self::Large(mapping) => bytemuck::cast_slice_mut(mapping),
        }
    }
}
