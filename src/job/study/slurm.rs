//! Scripts that run a study's shards as a Slurm job array, and then merge them.

use std::path::{Path, absolute};

use itertools::Itertools;

use super::folder::Folder;
use super::{Forecast, Study};
use crate::engine::record::quoted;
use crate::support::monitor::Quiet;
use crate::{Error, Monitor, Result};

const TASK_SECONDS: f64 = 1800.0;
/// Slurm's default limit on an array.
const MOST_TASKS: f64 = 1000.0;
/// The limits that are asked for are this many times the estimates. Machines differ more in speed.
const TIME_MARGIN: f64 = 4.0;
const MEMORY_MARGIN: f64 = 2.0;
/// How fast a merge gets through its pieces on a slow file system.
const MERGED_BYTES_PER_SECOND: f64 = 1e7;

pub(crate) struct Slurm<'a> {
    pub program: &'a [String],
    pub file: &'a Path,
    pub folder: &'a Path,
    pub shards: Option<u64>,
    pub cpus: u64,
    /// The seed that replaces the study's own.
    pub seed: Option<u64>,
}

impl Slurm<'_> {
    pub fn write(&self, mut study: Study, monitor: &dyn Monitor) -> Result<Forecast> {
        let (plan, cpus) = (study.plan(None, &Quiet::new(monitor))?, self.cpus);
        plan.check(study.skip_invalid, true)?;
        let folder = Folder::to_write(self.folder, monitor)?;
        let stored = folder.plan()?;
        let plan = study.keep_samplers(plan, stored.as_ref(), &Quiet::new(monitor))?;
        // Shards that have begun are resumed, so their number stays.
        let begun = Folder::to_read(&self.folder.join("shards/0"), monitor)?
            .plan()?
            .and_then(|plan| plan.shard)
            .map(|shard| shard.count);
        let wanted = (plan.seconds(&plan.own_units()) / plan.workers(cpus) as f64 / TASK_SECONDS)
            .ceil()
            .clamp(2.0, MOST_TASKS) as u64;
        let shards = self.shards.or(begun).unwrap_or(wanted);
        if let Some(begun) = begun.filter(|&begun| begun != shards) {
            return Err(Error::Parameter(format!(
                "{:?} has begun with {begun} shards, so ‹shards› must stay that",
                self.folder
            )));
        }
        let mut forecast =
            study.forecast_of(&plan, plan.assign_units(Some(shards)), cpus, monitor)?;
        folder.adopt(&plan, stored.as_ref())?;

        let unwritable = Error::unwritable(self.folder);
        let word = |path: &Path| {
            absolute(path).map(|path| quoted(&path.to_string_lossy())).map_err(unwritable)
        };
        let program = match self.program {
            [] => word(&std::env::current_exe().map_err(unwritable)?)?,
            words => words.iter().map(|word| quoted(word)).join(" "),
        };
        let (study, root) = (word(self.file)?, word(self.folder)?);
        let minutes = |seconds: f64| (10.0 + TIME_MARGIN * seconds / 60.0).ceil();
        let mebibytes = |bytes: u64| 256 + (MEMORY_MARGIN * bytes as f64) as u64 / (1 << 20);
        let last = shards - 1;
        let seed = self.seed.map_or_default(|seed| format!(" --seed {seed}"));
        let array = format!(
            "#!/bin/sh\n#SBATCH --job-name=netgrow\n#SBATCH --array=0-{last}\n#SBATCH --cpus-per-task={cpus}\n#SBATCH --time={}\n#SBATCH --mem={}M\n{}\
             #SBATCH --output=shard-%a.log\n\
             exec {program} sweep {study} -o {root}/shards/\"$SLURM_ARRAY_TASK_ID\" \\\n    \
             --shard \"$SLURM_ARRAY_TASK_ID\"/{shards}{seed} --threads \"${{SLURM_CPUS_PER_TASK:-1}}\"\n",
            minutes(forecast.seconds),
            mebibytes(forecast.bytes),
            if plan.needs_card() { "#SBATCH --gpus-per-node=1\n" } else { "" },
        );
        let reading = forecast.merge_bytes as f64 / MERGED_BYTES_PER_SECOND;
        let merge = format!(
            "#!/bin/sh\n#SBATCH --job-name=netgrow-merge\n#SBATCH --cpus-per-task=1\n#SBATCH --time={}\n#SBATCH --mem={}M\n#SBATCH --output=merge.log\n\
             exec {program} merge {root}/shards/* -o {root} --threads \"${{SLURM_CPUS_PER_TASK:-1}}\"\n",
            minutes(0.01 * plan.points.len() as f64 + reading),
            mebibytes(forecast.merge_bytes),
        );
        let submit = format!(
            "#!/bin/sh\n# Arguments go to sbatch, as in --partition=short. Run this again to resume.\nset -eu\ncd {root}/slurm\n{}",
            include_str!("submit.sh"),
        );
        std::fs::create_dir_all(self.folder.join("slurm")).map_err(unwritable)?;
        for (name, script) in [("array", array), ("merge", merge), ("submit", submit)] {
            folder.write(&format!("slurm/{name}.sh"), monitor, |out| {
                out.write_all(script.as_bytes())
            })?;
        }
        forecast.submit =
            Some(format!("sh {}", quoted(&self.folder.join("slurm/submit.sh").to_string_lossy())));
        Ok(forecast)
    }
}
