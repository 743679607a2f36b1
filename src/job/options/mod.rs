//! A command's options, as names with text, and their reading into checked values.

mod idle;
mod table;
#[cfg(test)]
mod tests;
mod work;

pub(crate) use idle::Idle;
use itertools::Itertools;
use strum::VariantArray;
pub(crate) use table::{COMMANDS, Command, Form, Setting, Subject, choices};
pub(crate) use work::{ModelJob, Work};

use crate::support::number::{given_twice, out_of_range};
use crate::{Count, Error, Monitor, ReadOptions, Result, TailRange};

/// Whether this value of an option is the path of a file to read.
pub(crate) fn is_input_file(option: &str, value: &str) -> bool {
    match option {
        "start" | "mechanisms" => true,
        "fitness" | "capacity" => crate::model::drawn::names_a_file(value),
        _ => false,
    }
}

pub(crate) struct Options {
    pub command: &'static Command,
    given: Vec<(&'static str, String)>,
    /// Those that are left for a model.
    pub parameters: Vec<(String, String)>,
}

impl Options {
    /// Names may have `_` for `-`. A flag's value is `true` or `false`.
    pub fn new(command: &str, pairs: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let unknown =
            || Error::Parameter(format!("there is no command '{}'", command.escape_debug()));
        let command = COMMANDS.iter().find(|known| known.name == command).ok_or_else(unknown)?;
        let mut options = Self { command, given: Vec::new(), parameters: Vec::new() };
        for (name, value) in pairs {
            let name = name.replace('_', "-");
            let Some(setting) = command.settings().find(|setting| setting.name == name) else {
                options.parameters.push((name, value));
                continue;
            };
            match (options.given.iter_mut().find(|(earlier, _)| *earlier == name), setting.form) {
                (None, _) | (_, Form::Many(_)) => options.given.push((setting.name, value)),
                (Some((_, list)), Form::List) => *list = format!("{list},{value}"),
                _ => return Err(given_twice(&name)),
            }
        }
        let is_parameter = |name: &str| {
            command.subject == Subject::Model
                && crate::MODELS.iter().any(|spec| spec.options().any(|one| one.name == name))
        };
        let Some((name, _)) = options.parameters.iter().find(|(name, _)| !is_parameter(name))
        else {
            return Ok(options);
        };
        let settings = command.settings().filter(|setting| !setting.help.is_empty());
        let parameters = crate::MODELS
            .iter()
            .flat_map(|spec| spec.options())
            .filter(|_| command.subject == Subject::Model);
        let known = parameters
            .map(|one| one.name)
            .chain(settings.map(|setting| setting.name))
            .unique()
            .collect_vec();
        let typed = name.to_lowercase();
        let likeness = |known: &&str| {
            strsim::jaro_winkler(&typed, known) + f64::from(u8::from(known.starts_with(&typed)))
        };
        let close = known.iter().copied().filter(|known| likeness(known) > 0.85).collect_vec();
        let advice = match close[..] {
            [] => format!("it takes {}", known.join(", ")),
            _ => format!("did you mean {}?", close.join(" or ")),
        };
        Err(Error::Parameter(format!(
            "{} has no option --{}; {advice}",
            command.name,
            name.escape_debug()
        )))
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.given.iter().filter(move |(given, _)| *given == name).map(|(_, value)| value.as_str())
    }

    pub fn text(&self, name: &'static str) -> Option<&str> {
        self.all(name).next()
    }

    pub fn count(&self, count: Count) -> Result<Option<u64>> {
        self.text(count.name).map(|text| count.parse(text)).transpose()
    }

    pub fn choice<T: VariantArray + Copy + Into<&'static str>>(
        &self,
        name: &'static str,
    ) -> Result<Option<T>> {
        let known = || T::VARIANTS.iter().map(|&one| one.into()).join(", ");
        let parse = |text| {
            let found = T::VARIANTS.iter().copied().find(|&one| one.into() == text);
            found.ok_or_else(|| out_of_range(name, &format!("one of {}", known()), text))
        };
        self.text(name).map(parse).transpose()
    }

    fn yes_or_no(&self, name: &'static str) -> Result<Option<bool>> {
        let parse = |text: &str| match &*text.to_ascii_lowercase() {
            "yes" | "true" => Ok(true),
            "no" | "false" => Ok(false),
            _ => Err(out_of_range(name, "yes or no", text)),
        };
        self.text(name).map(parse).transpose()
    }

    pub fn flag(&self, name: &'static str) -> Result<bool> {
        Ok(self.yes_or_no(name)? == Some(true))
    }

    pub fn tail(&self) -> Result<TailRange> {
        Ok(TailRange { xmin: self.count(Count::XMIN)?, xmax: self.count(Count::XMAX)? })
    }

    pub fn reading(&self) -> Result<ReadOptions> {
        Ok(ReadOptions {
            input_format: self.choice("input-format")?,
            columns: self.text("columns").map(String::from),
            delimiter: self.choice("delimiter")?,
            header: self.yes_or_no("header")?,
            no_comments: self.flag("no-comments")?,
            largest_component: self.flag("largest-component")?,
        })
    }

    /// The names that `--models` lists.
    pub fn models(&self) -> Vec<String> {
        self.all("models").flat_map(|list| list.split(',')).map(|name| name.trim().into()).collect()
    }

    /// The files to read that the options and the model's parameters name.
    pub fn input_files(&self) -> impl Iterator<Item = &str> {
        let given = self.given.iter().map(|(name, value)| (*name, value.as_str()));
        let parameters = self.parameters.iter().map(|(name, value)| (&**name, &**value));
        let all = given.chain(parameters);
        all.filter_map(|(name, value)| is_input_file(name, value).then_some(value))
    }

    /// Checks a seed that the command takes and does not use, and tells the user so.
    pub fn note_unused_seed(&self, monitor: &dyn Monitor) -> Result<()> {
        if self.command.hides("seed") && self.count(Count::SEED)?.is_some() {
            monitor.note("nothing is random in this job, so every seed gives this result");
        }
        Ok(())
    }
}
