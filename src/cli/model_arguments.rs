//! The model and its options, generated from the library's description of the models.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use itertools::Itertools;
use netgrow::{MODELS, Model, Parameter, Result, Value};

pub struct ModelArguments {
    name: String,
    parameters: Vec<(&'static str, String)>,
}

impl ModelArguments {
    pub fn build(&self) -> Result<Model> {
        Model::new(&self.name, self.parameters.iter().cloned())
    }
}

/// Every model's parameters are options, so that one of another model gets the library's refusal.
fn all_parameters() -> impl Iterator<Item = &'static Parameter> {
    MODELS.iter().flat_map(|spec| spec.options()).unique_by(|parameter| parameter.name)
}

fn option(parameter: &Parameter) -> Arg {
    let Parameter { name, help, domain, .. } = parameter;
    let takes_it = MODELS.iter().filter(|spec| spec.options().any(|p| p.name == *name));
    let models = takes_it.map(|spec| spec.name).join(", ");
    let shown = parameter.default.as_ref().filter(|&value| *value != Value::Unset);
    let default = shown.map(|value| format!(" [default: {value}]")).unwrap_or_default();
    Arg::new(name)
        .long(name)
        .value_name("X")
        .action(ArgAction::Append)
        .allow_hyphen_values(true)
        .help_heading("Model parameters")
        .help(format!("({models}) {help}: {domain}{default}"))
}

impl Args for ModelArguments {
    fn augment_args(command: Command) -> Command {
        let list =
            MODELS.iter().map(|spec| format!("{:<12} {}", spec.name, spec.summary)).join("\n");
        let model = Arg::new("model").value_name("MODEL").required(true).help(list);
        command.arg(model).args(all_parameters().map(option))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ModelArguments {
    fn from_arg_matches(matches: &ArgMatches) -> clap::error::Result<Self> {
        let values = |name| matches.get_many::<String>(name).into_iter().flatten().cloned();
        let pairs =
            |parameter: &Parameter| std::iter::repeat(parameter.name).zip(values(parameter.name));
        Ok(Self {
            name: values("model").collect(),
            parameters: all_parameters().flat_map(pairs).collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> clap::error::Result<()> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}
