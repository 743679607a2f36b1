//! The distributions in a result, each with the label that it has in every kind of output.

use itertools::Itertools;

use crate::support::number::short_whole;
use crate::{Distribution, Fits, Method, Record, Run, Validation};

#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Description {
    Continuum,
    Exact,
    Rate,
    Observed,
    /// A user's formula.
    UserFormula,
    /// An ensemble of a fitted model.
    Fitted,
}

impl Description {
    pub fn of(command: &str, method: Option<&str>) -> Self {
        match (command, method) {
            ("ensemble", _) => Self::Exact,
            (_, Some("rate" | "finite")) => Self::Rate,
            _ => Self::Continuum,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Continuum => "continuum",
            Self::Exact => "exact growth",
            Self::Rate => "rate equation",
            Self::Observed => "observed",
            Self::UserFormula => "your formula",
            Self::Fitted => "fitted",
        }
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "plot"), expect(dead_code, reason = "only figures read some fields"))]
pub(crate) struct Series<'a> {
    pub description: Description,
    pub label: &'a str,
    /// The size that tells it from other snapshots of one ensemble.
    pub snapshot: Option<u64>,
    /// Its colour, if not that of its description.
    pub colour: Option<&'a str>,
    pub distribution: &'a Distribution,
}

impl<'a> Series<'a> {
    pub fn new(description: Description, label: &'a str, distribution: &'a Distribution) -> Self {
        Self { description, label, snapshot: None, colour: None, distribution }
    }

    fn of_run(description: Description, run: &Run, distribution: &'a Distribution) -> Self {
        let label = match description {
            Description::Rate if run.method == Some(Method::Finite) => "finite-N rate equation",
            Description::Rate => "large-N rate equation",
            other => other.name(),
        };
        Self::new(description, label, distribution)
    }

    pub fn observed(distribution: &'a Distribution) -> Self {
        Self::new(Description::Observed, "observed", distribution)
    }

    pub fn of_record(Record { run, result, .. }: &'a Record<Distribution>) -> Self {
        Self::of_run(Description::of(&run.command, run.method.map(Method::name)), run, result)
    }

    pub fn of_validation(Record { run, result, .. }: &'a Record<Validation>) -> Vec<Self> {
        let formula = result.formula_check.as_ref().map(|check| &check.distribution);
        let all = [
            (Description::Continuum, result.gap.as_ref().map(|gap| &gap.continuum)),
            (Description::Exact, Some(&result.exact)),
            (Description::Rate, result.rate.as_ref()),
            (Description::UserFormula, formula),
        ];
        all.into_iter().filter_map(|(kind, one)| Some(Self::of_run(kind, run, one?))).collect()
    }

    /// The data first, and then the growth models by rank.
    pub fn of_fits(fits: &'a Fits) -> Vec<Self> {
        let fitted = fits
            .growth
            .iter()
            .map(|it| Self::new(Description::Fitted, &it.model, &it.distribution));
        [Self::observed(&fits.observed)].into_iter().chain(fitted).collect()
    }

    /// Its key in JSON, and the prefix of its CSV columns.
    pub fn key(&self) -> &'a str {
        match self.description {
            Description::Continuum => "continuum",
            Description::Exact => "exact",
            Description::Rate => "rate",
            Description::UserFormula => "claim",
            Description::Observed | Description::Fitted => self.label,
        }
    }
}

/// An ensemble's snapshots and then its full size.
pub(crate) fn by_size(record: &Record<Distribution>) -> impl Iterator<Item = (u64, &Distribution)> {
    let snapshots = record.result.snapshots.iter().map(|one| (one.nodes, &one.distribution));
    snapshots.chain([(record.run.nodes, &record.result)])
}

/// The distributions that set the range of a table or plot. A formula or a fitted model counts only
/// if there is nothing else, since its tail goes on far past the largest degree seen.
pub(crate) fn range_setting<'a>(series: &[Series<'a>]) -> impl Iterator<Item = &'a Distribution> {
    use Description::{Fitted, Rate, UserFormula};
    let is_endless = |one: &Series| matches!(one.description, Rate | UserFormula | Fitted);
    let has_counts = !series.iter().all(is_endless);
    series.iter().filter(move |one| !(has_counts && is_endless(one))).map(|one| one.distribution)
}

/// The least and the largest degree to show.
pub(crate) fn degree_range(series: &[Series]) -> (u64, u64) {
    let ends = range_setting(series).flat_map(|one| [one.degree[0], one.last_degree()]);
    ends.minmax().into_option().expect("a result has a distribution")
}

/// Every degree from `least` to `largest` if there are at most `most`, and otherwise about that
/// many, evenly spaced in the logarithm.
pub(crate) fn sample_degrees((least, largest): (u64, u64), most: usize) -> Vec<u64> {
    if largest - least < most as u64 {
        return (least..=largest).collect();
    }
    let (low, high) = (least.max(1) as f64, largest as f64);
    let at =
        |step: usize| (low * (high / low).powf(step as f64 / (most - 1) as f64)).round() as u64;
    let inner = (0..most - 1).map(at);
    std::iter::once(least).chain(inner).chain([largest]).dedup().collect()
}

/// `constrained (m = 3, capacity = 41, delta = auto), N = 1e6, 32 replicas`.
pub(crate) fn title(run: &Run) -> String {
    let replicas = match run.replicas {
        None => String::new(),
        Some(1) => ", 1 replica".into(),
        Some(replicas) => format!(", {} replicas", short_whole(replicas)),
    };
    let (model, nodes) = (run.model_name(), short_whole(run.nodes));
    format!("{model} ({}), N = {nodes}{replicas}", run.parameter_list())
}
