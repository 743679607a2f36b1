//! Interns labels as keys while a file is read, and then turns the keys into node numbers.

use hashbrown::HashMap;
use itertools::Itertools;

use super::lines::whole;
use crate::data::graph::Labels;

/// A key under this is a label that is that number, and one above it is the index of a text.
const TEXT: u32 = 1 << 31;

/// Labels are looked up in batches of this size, so that their cache misses overlap.
const BATCH: usize = 256;

/// Gives each distinct label a 32-bit key.
#[derive(Default)]
pub(super) struct Interner {
    texts: Labels,
    /// Most labels fit in a table itself, which saves a cache miss for each.
    short: Inline<12>,
    medium: Inline<28>,
    long: HashMap<Vec<u8>, u32>,
}

/// The keys of labels of up to `N` bytes. No label holds a NUL, so padding with it keeps them apart.
#[derive(Default)]
struct Inline<const N: usize> {
    keys: HashMap<[u8; N], u32>,
    /// Labels, each with the place for its key.
    waiting: Vec<([u8; N], usize)>,
}

fn add(texts: &mut Labels, label: &[u8]) -> u32 {
    texts.push(label);
    TEXT + (texts.len() - 1) as u32
}

impl<const N: usize> Inline<N> {
    fn padded(label: &[u8]) -> Option<[u8; N]> {
        let mut padded = [0; N];
        padded.get_mut(..label.len())?.copy_from_slice(label);
        Some(padded)
    }

    #[inline(always)]
    fn key(&mut self, label: [u8; N], texts: &mut Labels) -> u32 {
        let unpadded = || &label[..label.iter().position(|&byte| byte == 0).unwrap_or(N)];
        *self.keys.entry(label).or_insert_with(|| add(texts, unpadded()))
    }

    fn flush(&mut self, texts: &mut Labels, keys: &mut [u32]) {
        // A first pass that only reads lets the processor run far ahead.
        self.waiting
            .iter()
            .for_each(|(label, place)| keys[*place] = self.keys.get(label).map_or(0, |&key| key));
        for index in 0..self.waiting.len() {
            let (label, place) = self.waiting[index];
            if keys[place] == 0 {
                keys[place] = self.key(label, texts);
            }
        }
        self.waiting.clear();
    }
}

/// The number that a label is, if no other label is that number: `007` is text.
#[inline(always)]
pub(super) fn plain_number(label: &[u8]) -> Option<u64> {
    whole(label).filter(|_| label[0] != b'0' || label.len() == 1)
}

impl Interner {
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
        match (Inline::padded(label), Inline::padded(label)) {
            (Some(short), _) => self.short.key(short, &mut self.texts),
            (_, Some(medium)) => self.medium.key(medium, &mut self.texts),
            _ => *self.long.entry_ref(label).or_insert_with(|| add(&mut self.texts, label)),
        }
    }

    /// Appends an edge, whose keys are valid once [`Self::flush`] has been called.
    #[inline]
    pub fn add_edge(&mut self, labels: [&[u8]; 2], edges: &mut Vec<[u32; 2]>) {
        let mut edge = [0; 2];
        for (end, label) in labels.into_iter().enumerate() {
            let place = 2 * edges.len() + end;
            if let Some(key) = plain_number(label).and_then(Self::key_of_number) {
                edge[end] = key;
            } else if let Some(short) = Inline::padded(label) {
                self.short.waiting.push((short, place));
            } else if let Some(medium) = Inline::padded(label) {
                self.medium.waiting.push((medium, place));
            } else {
                edge[end] = self.key(label);
            }
        }
        edges.push(edge);
        if self.short.waiting.len() + self.medium.waiting.len() >= BATCH {
            self.flush(edges);
        }
    }

    pub fn flush(&mut self, edges: &mut [[u32; 2]]) {
        self.short.flush(&mut self.texts, edges.as_flattened_mut());
        self.medium.flush(&mut self.texts, edges.as_flattened_mut());
    }

    /// The key of a label that is text and has been seen.
    pub fn find_text(&self, label: &[u8]) -> Option<u32> {
        match (Inline::padded(label), Inline::padded(label)) {
            (Some(short), _) => self.short.keys.get(&short).copied(),
            (_, Some(medium)) => self.medium.keys.get(&medium).copied(),
            _ => self.long.get(label).copied(),
        }
    }

    pub fn label(&self, key: u32) -> Vec<u8> {
        key.checked_sub(TEXT)
            .map_or(key.to_string().into(), |index| self.texts.get(index as usize).into())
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
            let start = u128::from_be_bytes(std::array::from_fn(|at| *text.get(at).unwrap_or(&0)));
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
