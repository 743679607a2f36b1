//! An alias table that returns a bin together with a uniform position within that bin's mass.

use std::hint::select_unpredictable;

use rand::Rng;

/// A draw is one of 2^62 equally likely points, so it resolves a share as finely as an f64 does.
const POINT_BITS: u32 = 62;

/// Draws are made in batches, so that the processor can resolve the caller's branches early.
const BATCH: usize = 32;

#[derive(Debug, Default)]
pub(super) struct AliasTable {
    /// The last `unused` of these have not been consumed. A rebuild discards them without bias.
    drawn: [(usize, f64); BATCH],
    unused: usize,
    /// Their number is a power of two, and each holds the same number of points.
    columns: Vec<Column>,
    height_bits: u32,
    mass_per_point: f64,
    light: Vec<usize>,
    heavy: Vec<usize>,
}

/// The points under `cut` are the first of the column's own bin, and the others are `alias`'s.
#[derive(Clone, Copy, Debug)]
struct Column {
    cut: i64,
    /// Turns a height in this column into a point of `alias`.
    shift: i64,
    alias: usize,
}

impl AliasTable {
    /// The sum of the masses, and a little slack that belongs to the bin after the last.
    pub fn total(&self) -> f64 {
        self.mass_per_point * (1u64 << POINT_BITS) as f64
    }

    /// Vose's construction, in whole points.
    pub fn rebuild(&mut self, masses: &[f64]) {
        self.unused = 0;
        let width = (masses.len() + 1).next_power_of_two();
        self.height_bits = POINT_BITS - width.ilog2();
        // The slack covers the rounding of the sum and of each mass.
        self.mass_per_point =
            masses.iter().sum::<f64>() * (1.0 + 1e-7) / (1u64 << POINT_BITS) as f64;
        if self.mass_per_point == 0.0 {
            return;
        }
        let (height, per_mass) = (1 << self.height_bits, self.mass_per_point.recip());
        let column = |(alias, cut)| Column { cut, shift: 0, alias };
        self.columns.clear();
        self.columns.extend(
            masses
                .iter()
                .map(|&mass| (mass * per_mass) as i64 + i64::from(mass > 0.0))
                .enumerate()
                .map(column),
        );
        let slack = (1 << POINT_BITS) - self.columns.iter().map(|column| column.cut).sum::<i64>();
        self.columns.resize(width, column((0, 0)));
        self.columns[masses.len()].cut = slack;

        self.light.clear();
        self.heavy.clear();
        for (bin, column) in self.columns.iter().enumerate() {
            if column.cut < height { &mut self.light } else { &mut self.heavy }.push(bin);
        }
        while let (Some(small), Some(&large)) = (self.light.pop(), self.heavy.last()) {
            let cut = self.columns[small].cut;
            self.columns[large].cut -= height - cut;
            let left = self.columns[large].cut;
            self.columns[small] = Column { cut, shift: left - cut, alias: large };
            if left < height {
                self.light.extend(self.heavy.pop());
            }
        }
    }

    /// The next draws, of which there is at least one. Each is a bin, chosen in proportion to its
    /// mass, and a uniform position within that mass. They are returned again until they are
    /// passed.
    #[inline(always)]
    pub fn upcoming(&mut self, rng: &mut impl Rng) -> &[(usize, f64)] {
        if self.unused == 0 {
            self.draw_batch(rng);
        }
        &self.drawn[BATCH - self.unused..]
    }

    #[inline(always)]
    pub fn pass(&mut self, draws: usize) {
        self.unused -= draws;
    }

    #[inline(never)]
    fn draw_batch(&mut self, rng: &mut impl Rng) {
        let mut drawn = [(0, 0.0); BATCH];
        for draw in &mut drawn {
            *draw = self.locate(rng.next_u64());
        }
        self.drawn = drawn;
        self.unused = BATCH;
    }

    #[inline(always)]
    fn locate(&self, word: u64) -> (usize, f64) {
        let point = word >> (64 - POINT_BITS);
        let own = (point >> self.height_bits) as usize;
        let height = (point - ((own as u64) << self.height_bits)) as i64;
        let Column { cut, shift, alias } = self.columns[own];
        let bin = select_unpredictable(height < cut, own, alias);
        let place = select_unpredictable(height < cut, height, height + shift);
        (bin, place as f64 * self.mass_per_point)
    }

    pub fn bytes(&self) -> usize {
        self.columns.len() * (size_of::<Column>() + 2 * size_of::<usize>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An even sweep of the words must cover each bin's mass evenly, once.
    #[test]
    fn draws_tile_each_bin_s_mass() {
        let masses = [5.0, 0.0, 0.25, 40.0, 1.0, 17.75];
        let mut table = AliasTable::default();
        table.rebuild(&masses);
        let mut places = vec![Vec::new(); masses.len() + 1];
        for word in (0..1 << 16).map(|step| (2 * step + 1) << 47) {
            let (bin, place) = table.locate(word);
            places[bin].push(place);
        }
        let spacing = 64.0 / 65_536.0;
        for (mut places, mass) in std::iter::zip(places, masses) {
            places.sort_by(f64::total_cmp);
            assert_eq!(places.len(), (mass / spacing) as usize);
            let even =
                |(rank, place): (usize, &f64)| (place / spacing - rank as f64 - 0.5).abs() < 0.1;
            assert!(places.iter().enumerate().all(even));
        }
    }
}
