//! The same power-law fit, made to exact growth, the continuum and the rate equation.
//!
//! A fit from a finite xmin does not give the asymptotic exponent, even on perfect data. So exact
//! growth is compared with the same fit to theory.

use serde::{Deserialize, Serialize};

use crate::{Distribution, TailRange};

/// The exponent that a discrete power-law fit gives on each description, over the same degrees.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FittedExponent {
    /// The least degree of the fit.
    pub xmin: u64,
    /// The greatest degree, if one was set.
    pub xmax: Option<u64>,
    /// The exponent of exact growth, over all replicas together.
    pub exact: f64,
    /// That fit's KS distance within its degrees.
    pub ks: f64,
    /// The continuum's exponent, unless it has fewer than two of those degrees.
    pub continuum: Option<f64>,
    /// The rate equation's exponent, if there is one.
    pub rate: Option<f64>,
}

impl FittedExponent {
    pub(super) fn new(
        range: TailRange,
        exact: &Distribution,
        continuum: Option<&Distribution>,
        rate: Option<&Distribution>,
    ) -> Option<Self> {
        // The last few degrees under a capacity fit some steep law, so xmin stays a decade below.
        let largest = range.xmax.unwrap_or(u64::MAX).min(exact.last_degree());
        let tail = range.fit_shares(exact, largest as f64 / 10.0)?;
        let xmin = tail.xmin as u64;
        let same_fit =
            |theory| Some(TailRange { xmin: Some(xmin), ..range }.fit_shares(theory, 0.0)?.alpha);
        Some(Self {
            xmin,
            xmax: range.xmax,
            exact: tail.alpha,
            ks: tail.ks,
            continuum: continuum.and_then(same_fit),
            rate: rate.and_then(same_fit),
        })
    }
}
