//! `fit`: which model made these data, and how well does it fit?

mod coarse;
mod fits;
mod growth;
mod options;
mod recipes;
mod refine;
mod search_distribution;
mod space;
mod summary;
mod surface;

use std::time::Instant;

pub use fits::Fits;
pub(crate) use growth::WITHIN;
pub use growth::{GrowthFit, HeldOut};
use itertools::Itertools;
pub use options::FitOptions;
use options::searchable;
pub use recipes::Recipe;
use space::{Space, Target};
pub(crate) use summary::SIGNIFICANT;

use crate::data::histogram::Histogram;
use crate::data::measure::Survey;
use crate::engine::growth::{StreamKey, seed_or_fresh};
use crate::support::number::short_whole;
use crate::{
    Error, GrowthOptions, Measure, Monitor, PowerLaw, Record, Result, Run, Sample, TailRange,
    Timing,
};

const POWER_LAW: &str = "powerlaw";
const HELD_OUT: [Measure; 5] = [
    Measure::Triangles,
    Measure::AverageClustering,
    Measure::Assortativity,
    Measure::SpectralRadius,
    Measure::Modularity,
];
/// A search grows hundreds of networks of the data's size, which takes hours past this size.
const MAX_WORK: f64 = 2e8;
/// The total nodes and edges to grow for a reported distance, in 32 to 256 networks.
const FRESH_WORK: f64 = 1e7;

/// Fits models to a network's degrees or to plain values, and ranks them.
///
/// ```
/// use netgrow::{FitOptions, Sample, SamplerChoice, Silent};
///
/// let graph = netgrow::grow(&"ba --m 3".parse()?, 2000, Some(1), SamplerChoice::Auto, &Silent)?.result;
/// let options = FitOptions { models: vec!["ba".into()], seed: Some(1), ..FitOptions::default() };
/// let fits = netgrow::fit(&Sample::Network((&graph).into()), &options, &Silent)?.result;
/// assert!((fits.growth[0].parameters[0].1 - 3.0).abs() < 0.1);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn fit(sample: &Sample, options: &FitOptions, monitor: &dyn Monitor) -> Result<Record<Fits>> {
    let (start, seed) = (Instant::now(), seed_or_fresh(options.seed));
    options.check()?;
    let (histogram, survey, cleaned) = match sample {
        Sample::Values(values) => (values.histogram.clone(), None, None),
        Sample::Network(network) => {
            let survey = Survey::new(network.lists(), monitor);
            let cleaned = [network.self_loops_dropped(), network.duplicates_merged()];
            (survey.histogram.clone(), Some(survey), Some(cleaned))
        }
    };
    let target = Target::new(&histogram);
    let mut run = Run::of_input("fit", sample.origin(), target.nodes());
    run.seed = Some(seed);
    run.add_list("models", &options.models);
    for name in searchable().flat_map(|spec| spec.parameters).map(|one| one.name).unique() {
        let given = options.given.iter().filter(|(given, _)| given == name);
        run.add_list(name, given.map(|(_, value)| value));
    }
    let mut stage_seconds = Vec::new();

    let (mut powerlaw, mut unfitted) = (None, Vec::new());
    if options.wants_power_law() {
        let begun = Instant::now();
        match PowerLaw::fit(&histogram, options.range, options.bootstrap, seed, monitor) {
            Err(Error::Fit(why)) => unfitted.push((POWER_LAW.into(), why)),
            law => powerlaw = Some(law?),
        }
        stage_seconds.push((POWER_LAW.into(), begun.elapsed().as_secs_f64()));
        run.add_list("bootstrap", [options.bootstrap]);
        options.range.describe(&mut run);
    }

    let (summary, observed) = (String::new(), target.distribution.clone());
    let mut fits = Fits { summary, growth: Vec::new(), powerlaw, unfitted, observed, cleaned };
    let specs = options.specs().collect_vec();
    if let Some(obstacle) = obstacle(&target) {
        fits.unfitted.extend(specs.iter().map(|spec| (spec.name.into(), obstacle.clone())));
    } else if !specs.is_empty() {
        let replicas =
            options.replicas.unwrap_or(((FRESH_WORK / target.work()) as u64).clamp(32, 256));
        run.replicas = Some(replicas);
        let fresh = super::seeded_growth(target.nodes(), replicas, seed);
        let observed = survey.as_ref().map_or(Ok(Vec::new()), measures)?;
        for spec in specs {
            let begun = Instant::now();
            let seed = StreamKey::derived_seed("search", seed);
            let space =
                Space { spec, given: options.given_to(spec), target: &target, seed, monitor };
            fits.add(&space, &fresh, &histogram, &observed)?;
            stage_seconds.push((spec.name.into(), begun.elapsed().as_secs_f64()));
        }
    }
    if let (None, [], [(model, why), ..]) = (&fits.powerlaw, &fits.growth[..], &fits.unfitted[..]) {
        let lead =
            if *model == POWER_LAW { String::new() } else { format!("{model} cannot be fitted: ") };
        return Err(Error::Fit(lead + why));
    }
    fits.growth.sort_by(|a, b| a.ks.total_cmp(&b.ks));
    fits.summary = summary::sentences(&fits);
    Ok(Record::new(run, fits, Timing { stage_seconds, ..Timing::since(start) }))
}

/// The reason why no growth model can be fitted to these data, if there is one.
fn obstacle(target: &Target) -> Option<String> {
    match target.scale {
        scale if scale.nodes < 4.0 => Some("a growth model needs at least 4 nodes".into()),
        scale if scale.max_degree == 0.0 => Some("there is no edge".into()),
        scale if scale.max_degree >= scale.nodes => Some(format!(
            "the largest value, {}, cannot be a degree among {} nodes",
            scale.max_degree, scale.nodes
        )),
        _ if target.work() > MAX_WORK => {
            Some(format!("the limit is {} nodes and edges together", short_whole(MAX_WORK as u64)))
        }
        _ => None,
    }
}

fn measures(survey: &Survey) -> Result<Vec<(Measure, f64)>> {
    let value = |measure| Ok(survey.value(measure)?.map(|value| (measure, value)));
    HELD_OUT.into_iter().map(value).flatten_ok().collect()
}

impl Fits {
    fn add(
        &mut self,
        space: &Space,
        fresh: &GrowthOptions,
        histogram: &Histogram,
        observed: &[(Measure, f64)],
    ) -> Result<()> {
        let Some(fit) = growth::fit(space, fresh, observed)? else {
            let why = "it grows no network of this size and density";
            self.unfitted.push((space.spec.name.into(), why.into()));
            return Ok(());
        };
        let triangles = observed.iter().find(|(measure, _)| *measure == Measure::Triangles);
        let recipe = recipes::of(space, histogram, triangles.map(|&(_, count)| count))?;
        let exponent = self.powerlaw.as_ref().and_then(|law| {
            let range = TailRange { xmin: Some(law.parameters.xmin), xmax: law.parameters.xmax };
            Some(range.fit_shares(&fit.distribution, f64::INFINITY)?.alpha)
        });
        self.growth.push(GrowthFit { recipe, exponent, ..fit });
        Ok(())
    }
}
