//! From named values, as a user gives them, to one value for each parameter of a model.

use itertools::Itertools;

use super::{Parameter, Spec, Value};
use crate::support::number::{given_twice, out_of_range};
use crate::{Error, Result};

const MEAN_DEGREE: Parameter = Parameter {
    name: "mean-degree",
    help: "instead of --m, the mean degree to reach",
    domain: "a number from 2 to 2e5",
    allows: |mean| (2.0..=2e5).contains(&mean),
    ..Parameter::NUMBER
};
const GAMMA: Parameter = Parameter {
    name: "gamma",
    help: "instead of --offset or --capacity, the exponent to reach",
    domain: "a number",
    allows: f64::is_finite,
    ..Parameter::NUMBER
};

impl Spec {
    /// The parameters, and then the outcomes that may be asked for in the place of one.
    pub fn options(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        let has_m = self.parameters[0].name == "m";
        self.parameters
            .iter()
            .chain(has_m.then_some(&MEAN_DEGREE))
            .chain(self.for_gamma.map(|_| &GAMMA))
    }

    fn option(&self, key: &str) -> Result<&'static Parameter> {
        let key = key.replace('_', "-");
        self.options().find(|option| option.name == key).ok_or_else(|| {
            let known = self.options().map(|option| format!("‹{}›", option.name)).join(", ");
            let (key, model) = (key.escape_debug(), self.name);
            Error::Parameter(format!("‹{key}› is not a parameter of {model}, which takes {known}"))
        })
    }

    /// Fails if any is not an option of this model.
    pub(crate) fn check_names<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> Result<()> {
        names.try_for_each(|name| self.option(name).map(drop))
    }

    /// Each parameter's value, and the parameters that were given.
    pub(crate) fn values<'a>(
        &self,
        pairs: impl Iterator<Item = (&'a str, String)>,
    ) -> Result<(Vec<Value>, Vec<&'static Parameter>)> {
        let mut given: Vec<(&Parameter, Value)> = Vec::new();
        for (key, text) in pairs {
            let option = self.option(key)?;
            match given.iter_mut().find(|(earlier, _)| earlier.name == option.name) {
                None => given.push((option, option.parse(&text)?)),
                Some((_, list)) if option.name == "set" => {
                    *list = option.parse(&format!("{list},{text}"))?
                }
                Some(_) => return Err(given_twice(option.name)),
            }
        }
        let find = |name: &str| {
            given.iter().find(|(option, _)| option.name == name).map(|(_, value)| value.clone())
        };
        let for_gamma = self.for_gamma.filter(|_| find(GAMMA.name).is_some());
        let mut values = Vec::new();
        for Parameter { name, domain, default, .. } in self.parameters {
            let outcome = match find(MEAN_DEGREE.name) {
                Some(mean) if *name == "m" => {
                    Some((MEAN_DEGREE.name, Value::Number(mean.number() / 2.0)))
                }
                _ => for_gamma
                    .filter(|(solved, _)| solved == name)
                    .map(|_| (GAMMA.name, Value::Unset)),
            };
            values.push(match (outcome, find(name)) {
                (Some((asked, _)), Some(_)) => {
                    return Err(Error::Parameter(format!(
                        "‹{asked}› sets ‹{name}›, so give only one of them"
                    )));
                }
                (Some((_, value)), None) | (None, Some(value)) => value,
                (None, None) => default.clone().ok_or_else(|| {
                    Error::Parameter(format!("{} needs ‹{name}›, {domain}", self.name))
                })?,
            });
        }
        if let (Some((solved, solve)), Some(gamma)) = (for_gamma, find(GAMMA.name)) {
            let found = self.parameters.iter().find_position(|one| one.name == solved);
            let (place, parameter) = found.expect("it is a parameter");
            let value = solve(gamma.number(), &values)?;
            let domain = format!("one for which ‹{solved}› is {}", parameter.domain);
            let unreachable = |_| out_of_range("gamma", &domain, &gamma.to_string());
            values[place] = parameter.parse(&value.to_string()).map_err(unreachable)?;
        }
        Ok((values, given.into_iter().map(|(option, _)| option).collect()))
    }
}
