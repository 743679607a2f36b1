//! The options of a command on a model, as the arguments of its library call.

use super::Options;
use crate::{
    ContinuumOptions, Count, GrowthOptions, Measure, Method, Model, Result, ValidateOptions,
};

#[derive(Clone)]
pub(crate) struct ModelJob {
    pub model: Model,
    /// Its nodes and seed serve every kind of work.
    pub growth: GrowthOptions,
    pub work: Work,
}

#[derive(Clone)]
pub(crate) enum Work {
    Validate(ValidateOptions),
    Continuum(ContinuumOptions),
    Ensemble,
    Theory(Method),
    Grow,
    Samplers(Vec<u64>),
}

impl ModelJob {
    /// The model has its default start.
    pub fn new(model: &str, options: &Options) -> Result<Self> {
        const SNAPSHOTS: Count = Count { name: "snapshots", ..Count::NODES };
        let (usual, command) = (GrowthOptions::default(), options.command.name);
        let sizes = match command {
            "samplers" => {
                options.text("nodes").map(|list| Count::NODES.parse_list(list)).transpose()?
            }
            _ => options.count(Count::NODES)?.map(|nodes| vec![nodes]),
        };
        let sizes = sizes.unwrap_or(vec![usual.nodes]);
        let (replicas, seed) = (options.count(Count::REPLICAS)?, options.count(Count::SEED)?);
        let backend = options.choice("backend")?.unwrap_or_default();
        let growth = GrowthOptions {
            nodes: sizes[0],
            replicas: replicas.unwrap_or(usual.replicas),
            seed,
            sampler: options.choice("sampler")?.unwrap_or_default(),
            snapshots: options
                .text("snapshots")
                .map_or(Ok(Vec::new()), |list| SNAPSHOTS.parse_list(list))?,
            measures: options.text("measures").map_or(Ok(Vec::new()), Measure::parse_list)?,
            backend: if command == "ensemble" {
                backend
            } else {
                options.choice("exact-backend")?.unwrap_or_default()
            },
        };
        let work = match command {
            "validate" => Work::Validate(ValidateOptions {
                backend,
                tail: options.tail()?,
                ccdf: options.text("ccdf").map(String::from),
            }),
            "continuum" => Work::Continuum(ContinuumOptions { backend, seed, replicas }),
            "ensemble" => Work::Ensemble,
            "theory" => Work::Theory(options.choice("method")?.unwrap_or(Method::Continuum)),
            "grow" => Work::Grow,
            _ => Work::Samplers(sizes),
        };
        let model = Model::new(
            model,
            options.parameters.iter().map(|(name, value)| (name.as_str(), value)),
        )?;
        Ok(Self { model, growth, work })
    }
}
