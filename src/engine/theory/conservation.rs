//! The check that a theory has lost neither nodes nor links. Every result passes it or is refused.

use crate::support::number::short_real;
use crate::{Error, Result};

/// The relative error that rounding may leave in a conserved quantity.
const ROUNDING: f64 = 1e-6;

/// Fails unless the shares of all degrees sum to 1.
pub(super) fn check_nodes(theory: &str, total_share: f64) -> Result<()> {
    ((total_share - 1.0).abs() <= ROUNDING).ok_or_else(|| {
        Error::Undefined(format!(
            "the {theory} cannot be solved here: its shares of the nodes sum to {}, not 1",
            short_real(total_share)
        ))
    })
}

/// Fails unless the mean degree is the expected one, to within rounding and `slack`.
pub(super) fn check_links(theory: &str, mean_degree: f64, expected: f64, slack: f64) -> Result<()> {
    ((mean_degree - expected).abs() <= ROUNDING * expected + slack).ok_or_else(|| {
        Error::Undefined(format!(
            "the {theory} cannot be solved here: its mean degree comes to {}, not {}",
            short_real(mean_degree),
            short_real(expected)
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_or_an_undefined_sum_is_refused() {
        assert!(check_nodes("theory", 1.0 - 1e-9).is_ok());
        assert!(check_links("theory", 4.4, 4.0, 0.5).is_ok());
        for wrong in [0.9999, 1.0001, f64::NAN] {
            assert!(check_nodes("theory", wrong).is_err());
            assert!(check_links("theory", 4.0 * wrong, 4.0, 0.0).is_err());
        }
    }
}
