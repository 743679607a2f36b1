//! The options of `fit`, and the models that they select.

use itertools::Itertools;

use super::POWER_LAW;
use super::space::{Space, Target};
use crate::data::histogram::Histogram;
use crate::model::Spec;
use crate::{Count, Error, MODELS, Result, Silent, TailRange};

/// What to fit, and how.
#[derive(Clone, Debug)]
pub struct FitOptions {
    /// `powerlaw` and the names of growth models. With none, all are fitted.
    pub models: Vec<String>,
    /// Values of parameters that are not searched, such as the `weight` of `custom`. A parameter
    /// that selects a variant, such as `fitness` in `constrained`, is not passed to that model.
    pub given: Vec<(String, String)>,
    /// The number of bootstrap resamples of the power law. With 0 it has no p-value.
    pub bootstrap: u64,
    /// The range of values that the power law is fitted to.
    pub range: TailRange,
    /// The replicas grown to measure a fitted model's distance. `None` uses more for smaller data.
    pub replicas: Option<u64>,
    /// The random seed. With `None`, one below 2^53 is drawn and reported.
    pub seed: Option<u64>,
}

impl Default for FitOptions {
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

impl FitOptions {
    /// Fails if an option is wrong, whatever the data.
    pub(crate) fn check(&self) -> Result<()> {
        let known = || [POWER_LAW].into_iter().chain(searchable().map(|spec| spec.name));
        if let Some(name) = self.models.iter().find(|name| !known().contains(name.as_str())) {
            let (name, known) = (name.escape_debug(), known().join(", "));
            return Err(Error::Parameter(format!(
                "‹models› has no '{name}'; it takes any of {known}"
            )));
        }
        if !self.wants_power_law() && (self.range.xmin.is_some() || self.range.xmax.is_some()) {
            return Err(Error::Parameter(
                "‹xmin› and ‹xmax› are for powerlaw, which ‹models› leaves out".into(),
            ));
        }
        let specs = self.specs().collect_vec();
        if specs.is_empty() && self.replicas.is_some() {
            return Err(Error::Parameter(
                "‹replicas› is for growth models, which ‹models› leaves out".into(),
            ));
        }
        let is_taken = |pair| specs.iter().any(|spec| self.given_to(spec).contains(pair));
        if let Some((name, _)) = self.given.iter().find(|&pair| !is_taken(pair)) {
            let name = name.escape_debug();
            return Err(Error::Parameter(format!("‹{name}› is for none of the models to fit")));
        }
        let target = &Target::new(&Histogram::of_bins(vec![(4, 100)]));
        for spec in specs {
            let space =
                Space { spec, given: self.given_to(spec), target, seed: 0, monitor: &Silent };
            space.build(&space.parameters(&vec![0.5; space.dimensions()]))?;
        }
        Count::BOOTSTRAP.check(self.bootstrap)?;
        self.replicas.map(|replicas| Count::FIT_REPLICAS.check(replicas)).transpose()?;
        self.range.check()
    }

    /// The models to fit. One that lacks a required value is left out, unless it was named.
    pub(super) fn specs(&self) -> impl Iterator<Item = &'static Spec> {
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

    /// The given values of the model's fixed parameters.
    pub(super) fn given_to(&self, spec: &Spec) -> Vec<(String, String)> {
        let takes = |name: &str| {
            let mut fixed = spec.parameters.iter().filter(|one| one.search.is_none());
            fixed.any(|one| one.name == name && !one.makes_variant)
        };
        self.given.iter().filter(|(name, _)| takes(name)).cloned().collect()
    }

    pub(crate) fn wants_power_law(&self) -> bool {
        self.wants(POWER_LAW)
    }

    fn wants(&self, name: &str) -> bool {
        self.models.is_empty() || self.models.iter().any(|wanted| wanted == name)
    }
}

pub(super) fn searchable() -> impl Iterator<Item = &'static Spec> {
    let has_search = |spec: &&Spec| spec.parameters.iter().any(|one| one.search.is_some());
    MODELS.iter().copied().filter(has_search)
}
