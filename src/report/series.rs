//! A result's distributions, each with the name and look that it has in every kind of output.

use itertools::Itertools;

use crate::support::number::short_whole;
use crate::{Distribution, Record, Run, Validation};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Description {
    Continuum,
    Exact,
    Rate,
    Observed,
    /// A user's formula.
    Claimed,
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
            Self::Claimed => "your formula",
            Self::Fitted => "fitted",
        }
    }
}

#[derive(Clone, Copy)]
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
    fn new(description: Description, run: &Run, distribution: &'a Distribution) -> Self {
        let label = match description {
            Description::Rate if run.method == Some("finite") => "finite-N rate equation",
            Description::Rate => "large-N rate equation",
            other => other.name(),
        };
        Self { description, label, snapshot: None, colour: None, distribution }
    }

    pub fn observed(distribution: &'a Distribution) -> Self {
        Self {
            description: Description::Observed,
            label: "observed",
            snapshot: None,
            colour: None,
            distribution,
        }
    }

    pub fn of_record(record: &'a Record<Distribution>) -> Self {
        Self::new(
            Description::of(record.run.command, record.run.method),
            &record.run,
            &record.result,
        )
    }

    pub fn of_validation(record: &'a Record<Validation>) -> Vec<Self> {
        let Record { run, result, .. } = record;
        let rate = result.rate.iter().map(|rate| Self::new(Description::Rate, run, rate));
        let claim = result
            .claim
            .iter()
            .map(|claim| Self::new(Description::Claimed, run, &claim.distribution));
        let continuum =
            result.gap.iter().map(|gap| Self::new(Description::Continuum, run, &gap.continuum));
        continuum
            .chain([Self::new(Description::Exact, run, &result.exact)])
            .chain(rate)
            .chain(claim)
            .collect()
    }

    /// Its key in JSON, and the prefix of its CSV columns.
    pub fn key(&self) -> &'a str {
        match self.description {
            Description::Continuum => "continuum",
            Description::Exact => "exact",
            Description::Rate => "rate",
            Description::Claimed => "claim",
            Description::Observed | Description::Fitted => self.label,
        }
    }
}

/// An ensemble's snapshots and then its full size.
pub(crate) fn by_size(record: &Record<Distribution>) -> impl Iterator<Item = (u64, &Distribution)> {
    let snapshots = record.result.snapshots.iter().map(|one| (one.nodes, &one.distribution));
    snapshots.chain([(record.run.nodes, &record.result)])
}

/// The series that set the range of a table or plot. Beside counts, a rate equation or a fitted
/// model does not: its tail goes on far past any node.
pub(crate) fn framing<'a>(series: &[Series<'a>]) -> impl Iterator<Item = &'a Distribution> {
    let is_endless = |one: &Series| {
        matches!(one.description, Description::Rate | Description::Claimed | Description::Fitted)
    };
    let has_counts = !series.iter().all(is_endless);
    series.iter().filter(move |one| !(has_counts && is_endless(one))).map(|one| one.distribution)
}

/// The least and the largest degree to show.
pub(crate) fn degree_range(series: &[Series]) -> (u64, u64) {
    let ends = framing(series).flat_map(|one| [one.degree[0], one.last_degree()]);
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
    format!(
        "{} ({}), N = {}{replicas}",
        run.model.unwrap_or_default(),
        run.parameter_list(),
        short_whole(run.nodes)
    )
}
