//! The input files that a job's options name, and copies of them in another process.

use std::collections::HashMap;

use xxhash_rust::xxh3::Xxh3;

use crate::Network;
use crate::model::drawn::names_a_file;
use crate::options::Options;

/// For each input file's path, the path of a copy to read in its place.
pub type Copies = HashMap<String, String>;

/// Whether this value of this option is the path of an input file.
pub(crate) fn is_path(option: &str, value: &str) -> bool {
    match option {
        "start" | "mechanisms" => true,
        "fitness" | "capacity" => names_a_file(value),
        _ => false,
    }
}

/// The paths of all files that a job on a model reads.
pub(crate) fn paths(options: &Options) -> Vec<String> {
    let of_model = options.parameters.iter().filter(|(name, value)| is_path(name, value));
    let of_model = of_model.map(|(_, path)| path.as_str());
    options.all("start").chain(of_model).map(String::from).collect()
}

/// Points the options that name a file at its copy, if it has one.
pub(crate) fn use_copies(options: &mut [(String, String)], copies: &Copies) {
    for (name, value) in options {
        if let Some(copy) = copies.get(value).filter(|_| is_path(name, value)) {
            value.clone_from(copy);
        }
    }
}

/// A hash of a start graph. It is part of the keys in stored studies, so it must not change.
pub(crate) fn digest(network: &Network) -> u64 {
    let mut digest = Xxh3::new();
    network.edges().flatten().for_each(|node| digest.update(&node.to_le_bytes()));
    digest.update(&network.node_count().to_le_bytes());
    digest.digest()
}
