//! `fit`: which model made these data, and how well does it fit?

mod cloud;
mod coarse;
mod growth;
mod recipes;
mod refine;
mod space;
mod summary;
mod surface;

use std::time::Instant;

pub use growth::{GrowthFit, HeldOut};
use itertools::Itertools;
pub use recipes::Recipe;
pub(crate) use recipes::{DELTA_SHARE, capacity_exponent};
use serde::ser::{Serialize, SerializeMap, Serializer};
pub(crate) use space::Quiet;
use space::{Space, Target};
pub(crate) use summary::SIGNIFICANT;

use crate::growth::{StreamKey, seed_or_fresh};
use crate::histogram::Histogram;
use crate::measure::Survey;
use crate::model::Spec;
use crate::number::short_whole;
use crate::{
    Count, Distribution, Error, Growth, MODELS, Measure, Monitor, PowerLaw, Record, Result, Run,
    Sample, TailRange, Timing,
};

const POWER_LAW: &str = "powerlaw";
const HELD_OUT: [Measure; 5] = [
    Measure::Triangles,
    Measure::AverageClustering,
    Measure::Assortativity,
    Measure::SpectralRadius,
    Measure::Modularity,
];
/// A search grows some hundred networks of the data's size, which past this takes many hours.
const MOST_WORK: f64 = 2e8;
/// The nodes and edges to grow for a reported distance, in 32 to 256 networks.
const FRESH_WORK: f64 = 1e7;

/// What to fit, and how.
#[derive(Clone, Debug)]
pub struct Fitting {
    /// `powerlaw` and the names of growth models. With none, all are fitted.
    pub models: Vec<String>,
    /// Values for parameters that are not searched, such as the `weight` of `custom`. One that only
    /// adds to a model, as `fitness` does to `constrained`, is not passed to that.
    pub given: Vec<(String, String)>,
    /// The power law's resamples. With 0 it has no p-value.
    pub bootstrap: u64,
    /// The power law's values.
    pub range: TailRange,
    /// The fresh networks that a growth model's distance comes from. With `None`, more for less data.
    pub replicas: Option<u64>,
    /// With `None`, one below 2^53 is drawn and reported.
    pub seed: Option<u64>,
}

impl Default for Fitting {
    fn default() -> Self {
        Self {
            models: Vec::new(),
            given: Vec::new(),
            bootstrap: 1000,
            range: TailRange::default(),
            replicas: None,
            seed: None,
        }
    }
}

/// Models held against data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fits {
    /// A few sentences that state the outcome.
    pub summary: String,
    /// The growth models, the closest first.
    pub growth: Vec<GrowthFit>,
    /// The power law. Its distance covers a tail alone, so it has no rank.
    pub powerlaw: Option<PowerLaw>,
    /// The growth models that could not be fitted, each with the reason.
    pub unfitted: Vec<(&'static str, String)>,
    /// The data.
    pub observed: Distribution,
    /// The loops dropped and the repeats merged, if the data are a network.
    pub cleaned: Option<[u64; 2]>,
}

impl Fitting {
    /// Fails if an option is wrong, whatever the data.
    pub fn check(&self) -> Result<()> {
        let known = || [POWER_LAW].into_iter().chain(searchable().map(|spec| spec.name));
        if let Some(name) = self.models.iter().find(|name| !known().contains(name.as_str())) {
            let (name, known) = (name.escape_debug(), known().join(", "));
            return Err(Error::Parameter(format!(
                "--models has no '{name}'; it takes any of {known}"
            )));
        }
        if !self.wants(POWER_LAW) && (self.range.xmin.is_some() || self.range.xmax.is_some()) {
            return Err(Error::Parameter(
                "--xmin and --xmax are for powerlaw, which --models leaves out".into(),
            ));
        }
        let specs = self.specs().collect_vec();
        if let Some((name, _)) = self
            .given
            .iter()
            .find(|pair| !specs.iter().any(|spec| self.given_to(spec).contains(pair)))
        {
            return Err(Error::Parameter(format!(
                "--{} is for none of the models to fit",
                name.escape_debug()
            )));
        }
        let anywhere = Target::new(&Histogram::of_bins(vec![(4, 100)]));
        for spec in specs {
            let space = Space {
                spec,
                given: self.given_to(spec),
                target: &anywhere,
                seed: 0,
                monitor: &crate::Silent,
            };
            space.build(&space.parameters(&vec![0.5; space.dimensions()]))?;
        }
        Count::BOOTSTRAP.check(self.bootstrap)?;
        self.replicas.map(|replicas| Count::FIT_REPLICAS.check(replicas)).transpose()?;
        self.range.check()
    }

    /// Unless it is named, a model that needs a value which is not given is left out.
    fn specs(&self) -> impl Iterator<Item = &'static Spec> {
        let is_given = |name: &str| self.given.iter().any(|(given, _)| given == name);
        let is_ready = move |spec: &Spec| {
            spec.parameters
                .iter()
                .all(|one| one.search.is_some() || one.default.is_some() || is_given(one.name))
        };
        searchable().filter(move |spec| {
            self.wants(spec.name) && (is_ready(spec) || !self.models.is_empty())
        })
    }

    fn given_to(&self, spec: &Spec) -> Vec<(String, String)> {
        let takes = |name: &str| {
            let is_addition = spec.name == "constrained" && name == "fitness";
            !is_addition
                && spec.parameters.iter().any(|one| one.name == name && one.search.is_none())
        };
        self.given.iter().filter(|(name, _)| takes(name)).cloned().collect()
    }

    fn wants(&self, name: &str) -> bool {
        self.models.is_empty() || self.models.iter().any(|wanted| wanted == name)
    }
}

fn searchable() -> impl Iterator<Item = &'static Spec> {
    MODELS
        .iter()
        .copied()
        .filter(|spec| spec.parameters.iter().any(|parameter| parameter.search.is_some()))
}

/// Fits models to a network's degrees or to plain values, and ranks them.
///
/// ```
/// use netgrow::{Fitting, Sample, SamplerChoice, Silent};
///
/// let graph = netgrow::grow(&"ba --m 3".parse()?, 2000, Some(1), SamplerChoice::Auto, &Silent)?.result;
/// let fitting = Fitting { models: vec!["ba".into()], seed: Some(1), ..Fitting::default() };
/// let fits = netgrow::fit(&Sample::Network((&graph).into()), &fitting, &Silent)?.result;
/// assert!((fits.growth[0].parameters[0].1 - 3.0).abs() < 0.1);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn fit(sample: &Sample, fitting: &Fitting, monitor: &dyn Monitor) -> Result<Record<Fits>> {
    let (start, seed) = (Instant::now(), seed_or_fresh(fitting.seed));
    fitting.check()?;
    let (histogram, survey, cleaned) = match sample {
        Sample::Values(values) => (values.histogram.clone(), None, None),
        Sample::Network(network) => {
            let survey = Survey::new(network.lists(), monitor);
            (
                survey.histogram.clone(),
                Some(survey),
                Some([network.self_loops_dropped(), network.duplicates_merged()]),
            )
        }
    };
    let target = Target::new(&histogram);
    let mut run = Run::of_input("fit", sample.origin(), target.nodes());
    run.seed = Some(seed);
    run.add_list("models", &fitting.models);
    for parameter in
        searchable().flat_map(|spec| spec.parameters).unique_by(|parameter| parameter.name)
    {
        run.add_list(
            parameter.name,
            fitting.given.iter().filter(|(name, _)| name == parameter.name).map(|(_, value)| value),
        );
    }
    let mut stage_seconds = Vec::new();

    let mut powerlaw = None;
    if fitting.wants(POWER_LAW) {
        let begun = Instant::now();
        powerlaw =
            Some(PowerLaw::fit(&histogram, fitting.range, fitting.bootstrap, seed, monitor)?);
        stage_seconds.push((POWER_LAW, begun.elapsed().as_secs_f64()));
        run.add_list("bootstrap", [fitting.bootstrap]);
        fitting.range.describe(&mut run);
    }

    let mut fits = Fits {
        summary: String::new(),
        growth: Vec::new(),
        powerlaw,
        unfitted: Vec::new(),
        observed: target.distribution.clone(),
        cleaned,
    };
    let specs = fitting.specs().collect_vec();
    if let Some(obstacle) = obstacle(&target) {
        fits.unfitted.extend(specs.iter().map(|spec| (spec.name, obstacle.clone())));
    } else if !specs.is_empty() {
        let replicas =
            fitting.replicas.unwrap_or(((FRESH_WORK / target.work()) as u64).clamp(32, 256));
        run.replicas = Some(replicas);
        let fresh =
            Growth { nodes: target.nodes(), replicas, seed: Some(seed), ..Growth::default() };
        let observed = survey.as_ref().map_or(Ok(Vec::new()), measures)?;
        for spec in specs {
            let begun = Instant::now();
            let space = Space {
                spec,
                given: fitting.given_to(spec),
                target: &target,
                seed: StreamKey::derived_seed("search", seed),
                monitor,
            };
            fits.add(&space, &fresh, &histogram, &observed)?;
            stage_seconds.push((spec.name, begun.elapsed().as_secs_f64()));
        }
    }
    if let (None, [], [(model, why), ..]) = (&fits.powerlaw, &fits.growth[..], &fits.unfitted[..]) {
        return Err(Error::Fit(format!("{model} cannot be fitted: {why}")));
    }
    fits.growth.sort_by(|a, b| a.ks.total_cmp(&b.ks));
    fits.summary = summary::sentences(&fits);
    Ok(Record::new(run, fits, Timing { stage_seconds, ..Timing::since(start) }))
}

/// Why no growth model can be fitted, if none can.
fn obstacle(target: &Target) -> Option<String> {
    match target.scale {
        scale if scale.nodes < 4.0 => Some("a growth model needs at least 4 nodes".into()),
        scale if scale.max_degree == 0.0 => Some("there is no edge".into()),
        scale if scale.max_degree >= scale.nodes => Some(format!(
            "the largest value, {}, cannot be a degree among {} nodes",
            scale.max_degree, scale.nodes
        )),
        _ if target.work() > MOST_WORK => {
            Some(format!("the limit is {} nodes and edges together", short_whole(MOST_WORK as u64)))
        }
        _ => None,
    }
}

fn measures(survey: &Survey) -> Result<Vec<(Measure, f64)>> {
    HELD_OUT
        .into_iter()
        .map(|measure| Ok(survey.value(measure)?.map(|value| (measure, value))))
        .flatten_ok()
        .collect()
}

impl Fits {
    fn add(
        &mut self,
        space: &Space,
        fresh: &Growth,
        histogram: &Histogram,
        observed: &[(Measure, f64)],
    ) -> Result<()> {
        let Some(fit) = growth::fit(space, fresh, observed)? else {
            self.unfitted
                .push((space.spec.name, "it grows no network of this size and density".into()));
            return Ok(());
        };
        let triangles = observed
            .iter()
            .find(|(measure, _)| *measure == Measure::Triangles)
            .map(|&(_, count)| count);
        let exponent = self.powerlaw.as_ref().and_then(|law| {
            let range = TailRange { xmin: Some(law.parameters.xmin), xmax: law.parameters.xmax };
            Some(range.fit_shares(&fit.distribution, f64::INFINITY)?.alpha)
        });
        self.growth.push(GrowthFit {
            recipe: recipes::of(space, histogram, triangles)?,
            exponent,
            ..fit
        });
        Ok(())
    }
}

/// All fits stand in one list, with the power law last.
impl Serialize for Fits {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        #[serde(untagged)]
        enum Entry<'a> {
            Growth {
                #[serde(flatten)]
                fit: &'a GrowthFit,
                rank: usize,
            },
            Tail {
                model: &'static str,
                #[serde(flatten)]
                law: &'a PowerLaw,
                rank: (),
            },
            Unfitted {
                model: &'static str,
                reason: &'a str,
            },
        }
        let ranked = self.growth.iter().zip(1..).map(|(fit, rank)| Entry::Growth { fit, rank });
        let apart = self.powerlaw.iter().map(|law| Entry::Tail { model: POWER_LAW, law, rank: () });
        let unfitted =
            self.unfitted.iter().map(|(model, reason)| Entry::Unfitted { model, reason });
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("summary", &self.summary)?;
        map.serialize_entry("fits", &ranked.chain(apart).collect_vec())?;
        map.serialize_entry("unfitted", &unfitted.collect_vec())?;
        for (key, count) in ["self_loops_dropped", "duplicates_merged"]
            .into_iter()
            .zip(self.cleaned.into_iter().flatten())
        {
            map.serialize_entry(key, &count)?;
        }
        map.serialize_entry("observed", &self.observed)?;
        map.end()
    }
}
