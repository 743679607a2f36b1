//! A NumPy array of edges, which a second array that holds N may follow.

use std::io::{self, BufRead, Read};

use super::interner::Interner;
use super::lines::{Lines, shown};
use super::source::unreadable;
use super::{declared, edges};
use crate::{Network, Result};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// How many edges are read from the stream at once.
const BLOCK: u64 = 4096;

pub(super) fn read(mut lines: Lines) -> Result<Network> {
    let mut interner = Interner::default();
    let mut arrays = || {
        let edges = edge_keys(&mut lines, &mut interner)?;
        let second =
            (!lines.fill_buf()?.is_empty()).then(|| Array::open(&mut lines)).transpose()?;
        let nodes =
            second.filter(|array| array.shape.is_empty()).map(|array| array.next(&mut lines));
        Ok((edges, nodes.transpose()?))
    };
    let (edges, nodes) = arrays().map_err(|error| lines.error_at(None, unreadable(&error)))?;
    let nodes = nodes.map(|nodes| declared::node_count(&lines, Some(nodes.to_string().as_bytes())));
    Ok(edges::assemble(interner, edges, &[], nodes.transpose()?.map(|nodes| 0..nodes)))
}

fn edge_keys(bytes: &mut impl Read, interner: &mut Interner) -> io::Result<Vec<[u32; 2]>> {
    let array = Array::open(bytes)?;
    let [rows, 2] = array.shape[..] else {
        let cause = format!("its shape is {:?}, and edges have (E, 2)", array.shape);
        return Err(io::Error::other(cause));
    };
    let mut key = |word: &[u8]| {
        let number = array.number(word);
        let key = u64::try_from(number).ok().and_then(Interner::key_of_number);
        key.unwrap_or_else(|| interner.key(number.to_string().as_bytes()))
    };
    let (mut edges, mut block, size) = (Vec::new(), Vec::new(), array.size);
    for first in (0..rows).step_by(BLOCK as usize) {
        block.resize(2 * size * (rows - first).min(BLOCK) as usize, 0);
        bytes.read_exact(&mut block)?;
        edges
            .extend(block.chunks_exact(2 * size).map(|row| [key(&row[..size]), key(&row[size..])]));
    }
    if array.by_column {
        let (firsts, seconds) = edges.as_flattened().split_at(edges.len());
        return Ok(std::iter::zip(firsts, seconds).map(|(&a, &b)| [a, b]).collect());
    }
    Ok(edges)
}

struct Array {
    shape: Vec<u64>,
    by_column: bool,
    /// The bytes of a number.
    size: usize,
    signed: bool,
    big_endian: bool,
}

impl Array {
    /// Reads a header of version 1, which NumPy writes for every array of plain numbers.
    fn open(bytes: &mut impl Read) -> io::Result<Self> {
        let mut start = [0; 10];
        bytes.read_exact(&mut start)?;
        if !start.starts_with(MAGIC) || start[6] != 1 {
            return Err(io::Error::other("it is not a NumPy array of version 1"));
        }
        let mut header = vec![0; u16::from_le_bytes([start[8], start[9]]).into()];
        bytes.read_exact(&mut header)?;
        let header = String::from_utf8_lossy(&header).replace(' ', "");
        let between = |before, after| Some(header.split_once(before)?.1.split_once(after)?.0);
        let kind = between("'descr':'", '\'').unwrap_or_default();
        let shape = between("'shape':(", ')')
            .and_then(|shape| shape.split_terminator(',').map(|size| size.parse().ok()).collect());
        let (Some(shape), &[order, sign @ (b'i' | b'u'), size @ (b'1' | b'2' | b'4' | b'8')]) =
            (shape, kind.as_bytes())
        else {
            let kind = shown(kind.as_bytes());
            return Err(io::Error::other(format!("its type is {kind}, and nodes are integers")));
        };
        Ok(Self {
            shape,
            by_column: header.contains("'fortran_order':True"),
            size: usize::from(size - b'0'),
            signed: sign == b'i',
            big_endian: order == b'>',
        })
    }

    fn next(&self, bytes: &mut impl Read) -> io::Result<i128> {
        let word = &mut [0; 8][..self.size];
        bytes.read_exact(word)?;
        Ok(self.number(word))
    }

    #[inline(always)]
    fn number(&self, word: &[u8]) -> i128 {
        let low = match *word {
            [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            _ => word[0].into(),
        };
        // The number's bytes go to the high end, so that a shift extends its sign.
        let unused = 64 - 8 * self.size;
        let high = if self.big_endian { low.swap_bytes() } else { low << unused };
        if self.signed { (high.cast_signed() >> unused).into() } else { (high >> unused).into() }
    }
}
