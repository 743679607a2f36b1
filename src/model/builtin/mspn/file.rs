//! The TOML file of `--mechanisms`.

use serde::Deserialize;

use super::Mechanisms;
use crate::Result;
use crate::data::input;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    mechanism: Vec<toml::Spanned<toml::Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, tag = "kind", rename_all = "kebab-case")]
enum Entry {
    SelfAging {
        probability: f64,
        b: f64,
    },
    Local {
        probability: f64,
        alpha: f64,
    },
    Copy {
        probability: f64,
        p: f64,
    },
    Kernel {
        probability: f64,
        m: f64,
        weight: String,
    },
    Triad {
        probability: f64,
        m: f64,
        p: f64,
    },
    Simplex {
        probability: f64,
        dimension: u32,
        #[serde(alias = "flavor")]
        flavour: i8,
    },
}

pub(super) fn read(path: &str) -> Result<Mechanisms> {
    let toml = input::Toml::read(path.as_ref())?;
    toml.parse::<File>()?.mechanism.into_iter().try_fold(Mechanisms::default(), |all, table| {
        let place = table.span().start;
        let entry: std::result::Result<_, toml::de::Error> = table.into_inner().try_into();
        Ok(match entry.map_err(|error| toml.error(place, error.message()))? {
            Entry::SelfAging { probability, b } => all.self_aging(probability, b),
            Entry::Local { probability, alpha } => all.local(probability, alpha),
            Entry::Copy { probability, p } => all.copy(probability, p),
            Entry::Kernel { probability, m, weight } => all.kernel(probability, m, &weight),
            Entry::Triad { probability, m, p } => all.triad(probability, m, p),
            Entry::Simplex { probability, dimension, flavour } => {
                all.simplex(probability, dimension, flavour)
            }
        })
    })
}
