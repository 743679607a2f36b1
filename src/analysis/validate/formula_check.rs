//! Compares a user's formula for the CCDF with exact growth and with theory.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Validation;
use crate::engine::theory::{Reach, list};
use crate::model::{Formula, Model};
use crate::support::number::significant;
use crate::{Distance, Distribution, Error, Result, Run};

/// A formula that never falls off is followed no further than this.
const MOST_ROWS: usize = 1 << 22;

/// A formula for P(K >= k), and its KS distance from each description.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FormulaCheck {
    /// The KS distance to exact growth.
    pub ks: f64,
    /// The KS distance to the continuum, if there is one.
    pub continuum_ks: Option<f64>,
    /// The KS distance to the rate equation, if there is one.
    pub rate_ks: Option<f64>,
    /// The formula at whole degrees.
    #[serde(flatten)]
    pub distribution: Distribution,
}

impl FormulaCheck {
    /// Evaluates the formula, which may use the run's parameters. A value above 1 counts as 1, and
    /// the distribution ends at the first value that is not positive.
    pub(super) fn evaluate(text: &str, model: &Model, run: &Run) -> Result<Distribution> {
        let mut constants = vec![];
        let mut set = String::new();
        for (name, value) in &run.parameters {
            constants.extend(value.fixed().map(|number| (name.replace('-', "_"), number)));
            if name == "set" {
                set = value.to_string();
            }
        }
        constants.push(("N".into(), run.nodes as f64));
        constants.extend(run.normaliser.map(|mu| ("mu".into(), mu)));
        let formula = Formula::over(text, &set, &constants)?;

        let first = model.process.m().unwrap_or(0.0) as u64;
        let at_first = formula.at(first as f64);
        if at_first.is_nan() || at_first < 1.0 - 1e-6 {
            let found = significant(at_first, 7);
            return Err(Error::Parameter(format!(
                "‹ccdf› is P(K >= k), so it must be 1 at the least degree, {first}, and it is {found}"
            )));
        }
        let shares =
            (first + 1..).map(|degree| formula.at(degree as f64)).take_while(|&share| share > 0.0);
        let shares = [1.0].into_iter().chain(shares.map(|share| share.min(1.0))).chain([0.0]);
        let mut rise = None;
        let rows = shares.tuple_windows().zip(first..).take(MOST_ROWS).map_while(
            |((share, next), degree)| {
                rise = (next > share * (1.0 + 1e-12)).then_some(degree);
                rise.is_none().then_some((share - next, share))
            },
        );
        let distribution = list(first, rows, Reach::usual(run.nodes))?;
        match rise {
            Some(degree) => Err(Error::Parameter(format!(
                "‹ccdf› is P(K >= k), so it cannot rise, as it does after degree {degree}"
            ))),
            None if distribution.degree.is_empty() => Err(Error::Parameter(
                "‹ccdf› is P(K >= k), so it must fall below 1 at some degree".into(),
            )),
            None => Ok(distribution),
        }
    }

    pub(super) fn against(distribution: Distribution, validation: &Validation) -> Self {
        let to = |other| Distance::between(&distribution, other).ks;
        Self {
            ks: to(&validation.exact),
            continuum_ks: validation.gap.as_ref().map(|gap| to(&gap.continuum)),
            rate_ks: validation.rate.as_ref().map(to),
            distribution,
        }
    }
}
