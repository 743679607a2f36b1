//! The names that a file gives its nodes.

use std::borrow::Cow;

/// The first nodes have whole numbers for names, which take little room. The others have text.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Labels {
    numbers: Vec<u32>,
    /// The text labels end to end, as the file had them, so not always UTF-8.
    texts: Vec<u8>,
    text_ends: Vec<usize>,
}

impl Labels {
    pub fn of_numbers(numbers: Vec<u32>) -> Self {
        Self { numbers, ..Self::default() }
    }

    pub fn push(&mut self, text: &[u8]) {
        self.texts.extend_from_slice(text);
        self.text_ends.push(self.texts.len());
    }

    /// Whether the offsets lie within the text. Deserialised labels must be checked with this.
    pub fn is_valid(&self) -> bool {
        self.text_ends.is_sorted() && self.text_ends.last() <= Some(&self.texts.len())
    }

    pub fn len(&self) -> usize {
        self.numbers.len() + self.text_ends.len()
    }

    pub fn get(&self, node: usize) -> Cow<'_, [u8]> {
        let Some(index) = node.checked_sub(self.numbers.len()) else {
            return self.numbers[node].to_string().into_bytes().into();
        };
        let start = index.checked_sub(1).map_or(0, |before| self.text_ends[before]);
        self.texts[start..self.text_ends[index]].into()
    }

    /// The labels of these nodes, which must be in ascending order.
    pub fn select(&self, nodes: &[u32]) -> Self {
        let numbers = nodes.iter().map_while(|&node| self.numbers.get(node as usize).copied());
        let mut labels = Self::of_numbers(numbers.collect());
        nodes[labels.len()..].iter().for_each(|&node| labels.push(&self.get(node as usize)));
        labels
    }
}
