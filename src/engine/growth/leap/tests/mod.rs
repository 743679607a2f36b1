//! Large networks cannot test the leap, since even frozen weights pass there. So its law is tested
//! where epochs are long for the network: at under 12 nodes against every possible history, and at
//! some hundreds against a literal simulation. Every test is seeded.

mod law;
mod variates;

use statrs::distribution::{ChiSquared, ContinuousCDF};

/// The chance that one comparison rejects a right answer.
const FALSE_ALARM: f64 = 1e-6;

/// The p-value of Pearson's test of `(observed, expected)` counts. Neighbouring cells are joined
/// until each expects 50.
fn p_value(cells: impl IntoIterator<Item = (f64, f64)>) -> f64 {
    let mut joined = vec![(0.0, 0.0)];
    for (observed, expected) in cells {
        match joined.last_mut() {
            Some(last) if last.1 < 50.0 => *last = (last.0 + observed, last.1 + expected),
            _ => joined.push((observed, expected)),
        }
    }
    if let Some(rest) = joined.pop_if(|last| last.1 < 50.0) {
        let last = joined.last_mut().expect("some cell is large enough");
        *last = (last.0 + rest.0, last.1 + rest.1);
    }
    assert!(joined.len() > 1, "one cell tests nothing");
    let statistic = joined.iter().map(|(seen, due)| (seen - due).powi(2) / due).sum();
    ChiSquared::new(joined.len() as f64 - 1.0).unwrap().sf(statistic)
}
