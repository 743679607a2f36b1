//! Turns labels into node numbers.

use hashbrown::HashMap;
use itertools::Itertools;

use super::lines::whole;
use crate::graph::Labels;

/// A key under this is a label that is that number, and one above it is the index of a text.
const TEXT: u32 = 1 << 31;

/// Gives each label a key while a file is read.
#[derive(Default)]
pub(super) struct Naming {
    texts: Labels,
    /// Most labels fit in the table itself, which saves a cache miss for each.
    short: HashMap<[u8; SHORT], u32>,
    long: HashMap<Vec<u8>, u32>,
}

const SHORT: usize = 12;

/// The number that a label is, if no other label is that number: `007` is text.
#[inline(always)]
pub(super) fn plain_number(label: &[u8]) -> Option<u64> {
    whole(label).filter(|_| label[0] != b'0' || label.len() == 1)
}

/// No label holds a NUL, so padding with it keeps labels apart.
fn padded(label: &[u8]) -> Option<[u8; SHORT]> {
    let mut padded = [0; SHORT];
    padded.get_mut(..label.len())?.copy_from_slice(label);
    Some(padded)
}

impl Naming {
    /// The key of a number that needs no table.
    #[inline(always)]
    pub fn key_of_number(number: u64) -> Option<u32> {
        (number < u64::from(TEXT)).then_some(number as u32)
    }

    #[inline]
    pub fn key(&mut self, label: &[u8]) -> u32 {
        if let Some(key) = plain_number(label).and_then(Self::key_of_number) {
            return key;
        }
        let add = || {
            self.texts.push(label);
            TEXT + (self.texts.len() - 1) as u32
        };
        match padded(label) {
            Some(padded) => *self.short.entry(padded).or_insert_with(add),
            None => *self.long.entry_ref(label).or_insert_with(add),
        }
    }

    /// The key of a label that is text and has been seen.
    pub fn find_text(&self, label: &[u8]) -> Option<u32> {
        padded(label).map_or_else(|| self.long.get(label), |short| self.short.get(&short)).copied()
    }

    pub fn text_count(&self) -> usize {
        self.texts.len()
    }

    /// Replaces keys by node numbers. Whole numbers come first, by value, and then text, by its
    /// bytes, so the order of a file's rows changes no result.
    pub fn finish(self, keys: &mut [u32]) -> Labels {
        let Self { texts, .. } = self;
        let numbers = number_nodes(keys);
        let first_text = numbers.len() as u32;
        let mut labels = Labels::of_numbers(numbers);
        if texts.len() == 0 {
            return labels;
        }
        let place = |index: usize| {
            let text = texts.get(index);
            let number = plain_number(&text).unwrap_or(u64::MAX);
            let start =
                (0..8).fold(0u64, |start, at| start << 8 | u64::from(*text.get(at).unwrap_or(&0)));
            (number, start, text, index)
        };
        let mut nodes = vec![0; texts.len()];
        for ((.., text, index), node) in
            (0..texts.len()).map(place).sorted_unstable().zip(first_text..)
        {
            labels.push(&text);
            nodes[index] = node;
        }
        keys.iter_mut()
            .filter(|key| **key >= TEXT)
            .for_each(|key| *key = nodes[(*key - TEXT) as usize]);
        labels
    }
}

/// Replaces the keys that are numbers by their ranks, and returns the distinct ones, ascending.
fn number_nodes(keys: &mut [u32]) -> Vec<u32> {
    let end = keys.iter().map(|&key| if key < TEXT { key + 1 } else { 0 }).max().unwrap_or(0);
    let numbered = || keys.iter().copied().filter(|&key| key < TEXT);
    if end as usize > 64 * keys.len() {
        let mut ranks: HashMap<u32, u32> = HashMap::new();
        numbered().for_each(|key| _ = ranks.insert(key, 0));
        let numbers = ranks.keys().copied().sorted_unstable().collect_vec();
        ranks.extend(numbers.iter().copied().zip(0..));
        keys.iter_mut().filter(|key| **key < TEXT).for_each(|key| *key = ranks[key]);
        return numbers;
    }

    let mut seen = vec![0u32; end.div_ceil(32) as usize];
    numbered().for_each(|key| seen[key as usize / 32] |= 1 << (key % 32));
    let (mut numbers, mut before) = (Vec::new(), Vec::with_capacity(seen.len()));
    for (&word, first) in seen.iter().zip((0..).step_by(32)) {
        before.push(numbers.len() as u32);
        let rests = std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
        numbers
            .extend(rests.take_while(|&rest| rest != 0).map(|rest| first + rest.trailing_zeros()));
    }
    if numbers.len() < end as usize {
        for key in keys.iter_mut().filter(|key| **key < TEXT) {
            let word = *key as usize / 32;
            *key = before[word] + (seen[word] & ((1 << (*key % 32)) - 1)).count_ones();
        }
    }
    numbers
}
