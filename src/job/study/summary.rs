//! The summary of a study: one row of numbers for each point.

use serde_json::{Value, json};

use super::definition::StudyCommand;
use crate::{Causes, Distribution, Gap, Measure, MeasureSpread, Validation};

/// A point that has all its pieces.
pub(super) struct Finished {
    pub found: PointResult,
    /// The value that the model chose for a parameter that was `auto`.
    pub resolved: Option<f64>,
    pub normaliser: Option<f64>,
}

pub(super) enum PointResult {
    One(Box<Distribution>),
    Compared(Box<Validation>),
}

impl Finished {
    /// For `validate`, this is the distribution of exact growth.
    pub fn distribution(&self) -> &Distribution {
        match &self.found {
            PointResult::One(one) => one,
            PointResult::Compared(result) => &result.exact,
        }
    }

    pub fn validation(&self) -> Option<&Validation> {
        if let PointResult::Compared(result) = &self.found { Some(result) } else { None }
    }

    pub fn gap(&self) -> Option<&Gap> {
        self.validation()?.gap.as_ref()
    }

    fn causes(&self) -> Option<&Causes> {
        self.gap()?.causes.as_ref()
    }
}

type Column = (&'static str, fn(&Finished) -> Option<Value>);

const MEAN: Column = ("mean_degree", |point| Some(point.distribution().mean_degree.into()));
const MAX_DEGREE: [Column; 2] = [
    ("max_degree", |point| Some(point.distribution().max_degree?.mean.into())),
    ("max_degree_stderr", |point| Some(point.distribution().max_degree?.stderr.into())),
];
const EDGES: [Column; 2] = [
    ("edges", |point| Some(point.distribution().edges?.mean.into())),
    ("edges_stderr", |point| Some(point.distribution().edges?.stderr.into())),
];
const LISTED: [Column; 2] = [
    ("mean_real_degree", |point| Some(point.distribution().mean_real_degree.into())),
    ("last_degree", |point| Some(point.distribution().last_degree().into())),
];
const SOLVED: [Column; 2] = [
    ("auto", |point| Some(point.resolved.into())),
    ("normaliser", |point| Some(point.normaliser.into())),
];
const GAPS: [Column; 27] = [
    ("wasserstein", |point| Some(point.gap()?.wasserstein.into())),
    ("trajectory_error", |point| Some(point.causes()?.trajectory_error.into())),
    ("fluctuation_error", |point| Some(point.causes()?.fluctuation_error.into())),
    ("tail_gap", |point| Some(point.gap()?.tail_gap.into())),
    ("ks", |point| Some(point.gap()?.ks.into())),
    ("ks_stderr", |point| Some(point.gap()?.ks_stderr.into())),
    ("ks_degree", |point| Some(point.gap()?.ks_degree.into())),
    ("rate_ks", |point| Some(point.validation()?.rate_ks.into())),
    ("rate_agrees", |point| Some(point.validation()?.rate_agrees.into())),
    ("rate_p_value", |point| Some(point.validation()?.rate_p_value.into())),
    ("wasserstein_stderr", |point| Some(point.gap()?.wasserstein_stderr.into())),
    ("trajectory_error_stderr", |point| Some(point.causes()?.trajectory_error_stderr.into())),
    ("fluctuation_error_stderr", |point| Some(point.causes()?.fluctuation_error_stderr.into())),
    ("tail_gap_stderr", |point| Some(point.gap()?.tail_gap_stderr.into())),
    ("tail_gap_degree", |point| Some(point.gap()?.tail_gap_degree.into())),
    ("dominant_cause", |point| Some(json!(point.causes()?.dominant_cause))),
    ("dominant_degrees_from", |point| Some(point.causes()?.dominant_degrees.from.into())),
    ("dominant_degrees_to", |point| Some(point.causes()?.dominant_degrees.to.into())),
    ("mean_from", |point| Some(json!(point.causes()?.mean_from))),
    ("noise", |point| Some(point.validation()?.noise.into())),
    ("within_10_percent_from", |point| Some(point.gap()?.within_10_percent.from.into())),
    ("within_10_percent_to", |point| Some(point.gap()?.within_10_percent.to.into())),
    ("resolved_to", |point| Some(point.gap()?.resolved_to.into())),
    ("exponent", |point| Some(point.gap()?.exponent.into())),
    ("fitted_exponent", |point| Some(point.validation()?.fitted_exponent?.exact.into())),
    MEAN,
    ("continuum_mean_real_degree", |point| Some(point.gap()?.continuum.mean_real_degree.into())),
];

pub(super) struct Summary {
    columns: Vec<Column>,
    pub measures: Vec<Measure>,
}

impl Summary {
    pub fn new(command: StudyCommand, mut measures: Vec<Measure>) -> Self {
        measures.retain(|measure| measure.is_number());
        let mut columns = match command {
            StudyCommand::Ensemble => [&[MEAN][..], &MAX_DEGREE, &EDGES].concat(),
            StudyCommand::Validate => [&GAPS[..], &MAX_DEGREE, &SOLVED].concat(),
            StudyCommand::Continuum | StudyCommand::Theory => {
                [&[MEAN][..], &LISTED, &SOLVED].concat()
            }
        };
        // The measures `max_degree` and `edges` bring their own column for the standard error.
        for taken in measures.iter().flat_map(|one| MeasureSpread::columns(one.key())) {
            columns.retain(|&(name, _)| name != taken);
        }
        Self { columns, measures }
    }

    /// The columns after the grid's.
    pub fn names(&self) -> Vec<String> {
        let own = ["status"].into_iter().chain(self.columns.iter().map(|&(name, _)| name));
        let measured = self.measures.iter().flat_map(|one| MeasureSpread::columns(one.key()));
        own.map(String::from).chain(measured).chain(["message".into()]).collect()
    }

    /// The values in those columns. A point without a result gives its status and the reason.
    pub fn values(&self, point: Result<&Finished, (&str, &str)>) -> Vec<Value> {
        let point = match point {
            Ok(point) => point,
            Err((status, reason)) => {
                let blanks = vec![Value::Null; self.names().len() - 2];
                return [vec![status.into()], blanks, vec![reason.into()]].concat();
            }
        };
        let own = self.columns.iter().map(|(_, value)| value(point).unwrap_or_default());
        let measured = point.distribution().measures.iter().flat_map(MeasureSpread::values);
        let missing = point.validation().map(|result| result.missing.join("; "));
        let message = json!(missing.filter(|text| !text.is_empty()));
        itertools::chain!(["done".into()], own, measured.map(Value::from), [message]).collect()
    }
}
