//! Finds the papers' public networks in a folder, by the names that they are published under.

use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Download;
use crate::data::histogram::Histogram;
use crate::{Error, Monitor, Network, ReadOptions, Result};

pub(super) const PATENTS: &str = "Patent citations";
pub(super) const ZOO: &str = "Internet Topology Zoo";
pub(super) const COND_MAT: &str = "arXiv CondMat";
pub(super) const POKEC: &str = "Pokec";
pub(super) const AIRPORTS: &str = "Airport connections";
pub(super) const HEP_TH_CITATIONS: &str = "arXiv HepTh citations";
pub(super) const TWITTER: &str = "Twitter circles";
pub(super) const HEP_TH: &str = "arXiv HepTh collaboration";
pub(super) const BERKELEY: &str = "Berkeley-Stanford web";
pub(super) const SKITTER: &str = "AS Skitter";
pub(super) const FACEBOOK: &str = "Facebook";
pub(super) const ASTRO_PH: &str = "arXiv AstroPh";
pub(super) const ENRON: &str = "Enron email";
pub(super) const ROADS: &str = "Pennsylvania roads";
pub(super) const POWER_GRID: &str = "US power grid";

const SNAP: &str = "SNAP, snap.stanford.edu/data";

/// A network, its published file, its publisher, and the other names that its file has. A name
/// counts up to its first dot, in any letter case.
const KNOWN: [(&str, &str, &str, &[&str]); 15] = [
    (HEP_TH, "ca-HepTh.txt.gz", SNAP, &[]),
    (
        POWER_GRID,
        "power.gml",
        "Mark Newman's network data",
        &["USpowerGrid", "inf-power", "opsahl-powergrid"],
    ),
    (COND_MAT, "ca-CondMat.txt.gz", SNAP, &[]),
    (ASTRO_PH, "ca-AstroPh.txt.gz", SNAP, &["ca-AstroPh-lcc"]),
    (HEP_TH_CITATIONS, "cit-HepTh.txt.gz", SNAP, &["cit-HepTh-derived"]),
    (PATENTS, "cit-Patents.txt.gz", SNAP, &[]),
    (FACEBOOK, "facebook_combined.txt.gz", SNAP, &[]),
    (TWITTER, "twitter_combined.txt.gz", SNAP, &[]),
    (POKEC, "soc-pokec-relationships.txt.gz", SNAP, &[]),
    (ENRON, "email-Enron.txt.gz", SNAP, &[]),
    (BERKELEY, "web-BerkStan.txt.gz", SNAP, &[]),
    (SKITTER, "as-skitter.txt.gz", SNAP, &[]),
    (ROADS, "roadNet-PA.txt.gz", SNAP, &[]),
    (AIRPORTS, "routes.dat", "OpenFlights, openflights.org", &["openflights-routes"]),
    (ZOO, "any of its .gml or .graphml files", "topology-zoo.org", &[]),
];

pub(super) struct Dataset {
    pub name: &'static str,
    pub files: Vec<PathBuf>,
    /// The degrees of all its files together.
    pub degrees: Histogram,
}

#[derive(Default)]
pub(super) struct Datasets {
    pub found: Vec<Dataset>,
    pub missing: Vec<Download>,
}

impl Datasets {
    pub fn read(folder: Option<&Path>, monitor: &dyn Monitor) -> Result<Self> {
        let (all_files, mut datasets) = (folder.map_or(Ok(Vec::new()), files_in)?, Self::default());
        for (name, file, source, others) in KNOWN {
            let named =
                |wanted: &str| all_files.iter().find(|path| stem(path) == stem(Path::new(wanted)));
            let files = if name == ZOO {
                let from_zoo = all_files.iter().filter(|path| is_from_zoo(path));
                from_zoo.unique_by(|path| stem(path)).cloned().collect()
            } else {
                Vec::from_iter([file].iter().chain(others).find_map(|name| named(name)).cloned())
            };
            let mut dataset = Dataset { name, files, degrees: Histogram::default() };
            for index in 0..dataset.files.len() {
                let degrees = dataset.network(index, false, monitor)?.lists().degrees();
                dataset.degrees.merge(&Histogram::of_degrees(&degrees));
            }
            match dataset.degrees.max_degree() {
                0 => datasets.missing.push(Download {
                    network: name.into(),
                    file: file.into(),
                    source: source.into(),
                }),
                _ => datasets.found.push(dataset),
            }
        }
        Ok(datasets)
    }

    pub fn get(&self, name: &str) -> Option<&Dataset> {
        self.found.iter().find(|dataset| dataset.name == name)
    }
}

impl Dataset {
    pub fn network(
        &self,
        file: usize,
        largest_component: bool,
        monitor: &dyn Monitor,
    ) -> Result<Network> {
        let columns = (self.name == AIRPORTS).then(|| "3,5".into());
        ReadOptions { columns, largest_component, ..ReadOptions::default() }
            .network(&self.files[file], monitor)
    }

    pub fn mean_degree(&self) -> f64 {
        self.degrees.degree_sum() as f64 / self.degrees.nodes() as f64
    }

    /// `Enron email (Email-Enron.txt, 36692 nodes)`.
    pub fn described(&self) -> String {
        let files = match &self.files[..] {
            [only] => only.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            all => format!("{} networks together", all.len()),
        };
        format!("{} ({files}, {} nodes)", self.name, self.degrees.nodes())
    }
}

/// The files in the folder and then those in its subfolders, each sorted by name.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = |folder: &Path| {
        let paths = std::fs::read_dir(folder).and_then(|entries| {
            entries.map_ok(|entry| entry.path()).collect::<std::io::Result<Vec<_>>>()
        });
        let failure = |error| Error::Input {
            file: folder.display().to_string(),
            line: None,
            cause: format!("cannot be listed: {error}"),
        };
        paths.map(|paths| paths.into_iter().sorted().collect_vec()).map_err(failure)
    };
    let (folders, mut files): (Vec<_>, Vec<_>) =
        list(folder)?.into_iter().partition(|path| path.is_dir());
    files.extend(folders.iter().flat_map(|inner| list(inner).unwrap_or_default()));
    Ok(files.into_iter().filter(|path| path.is_file()).collect())
}

/// The lower-case name up to its first dot. It is empty for an archive or a description.
fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let endings = [".zip", ".bz2", ".tar", ".tar.gz", ".md", ".pdf", ".png"];
    if endings.iter().any(|end| name.ends_with(end)) || name == "power.txt" {
        return String::new();
    }
    name.trim_start_matches("out.").split('.').next().unwrap_or_default().into()
}

/// The Zoo's files are named after their networks, and all have this attribute near the top.
fn is_from_zoo(path: &Path) -> bool {
    let mut head = Vec::new();
    path.extension().is_some_and(|extension| extension == "gml" || extension == "graphml")
        && std::fs::File::open(path)
            .and_then(|file| file.take(1 << 13).read_to_end(&mut head))
            .is_ok()
        && memchr::memmem::find(&head, b"GeoExtent").is_some()
}
