//! Studies on clusters: Slurm's scripts, limits on memory, and shards whose plans have been changed.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output};
use std::time::Duration;

use serde_json::{Value, json};

use crate::command::text;
use crate::desk::Desk;

const SMALL: &str =
    "command = 'ensemble'\nmodel = 'ba'\nseed = 1\nnodes = 100\n[grid]\nm = [2, 3]\n";
/// Its networks take about 400 MB each.
const LARGE_JOB: &str = "ensemble ba --m 2 --nodes 3e7 --sampler edge-array --threads 1";

/// A study whose points each have 100,000 rows.
fn long_tails(points: u64) -> String {
    format!("command = 'theory'\nmodel = 'ba'\nmethod = 'rate'\n[grid]\nm = {:?}\n", list(points))
}

fn list(last: u64) -> Vec<u64> {
    (1..=last).collect()
}

impl Desk {
    /// Runs a script, in which `$0` is netgrow, with `sh` behind the words of `prefix`.
    fn shell(&self, prefix: &[&str], script: &str) -> Output {
        let words = [prefix, &["sh", "-c", script, env!("CARGO_BIN_EXE_netgrow")]].concat();
        Command::new(words[0]).args(&words[1..]).current_dir(&self.0).output().unwrap()
    }

    /// The number in an option of one of the Slurm scripts in `out`.
    fn request(&self, script: &str, option: &str) -> u64 {
        let script = self.read(&format!("out/slurm/{script}.sh"));
        let value =
            script.lines().find_map(|line| line.strip_prefix(&format!("#SBATCH --{option}=")));
        value.unwrap().trim_suffix("M").parse().unwrap()
    }

    /// The most resident memory of a command that succeeds, in bytes.
    fn peak(&self, arguments: &str) -> u64 {
        let (mut child, mut peak) = (self.command(arguments).spawn().unwrap(), 0);
        while child.try_wait().unwrap().is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            if let Some(so_far) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
                peak = so_far.trim_suffix("kB").trim().parse::<u64>().unwrap() << 10;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        assert!(child.wait().unwrap().success(), "{arguments}");
        peak
    }

    /// What `submit.sh` passes to a stand-in for `sbatch`, a line for each call.
    fn submit(&self, arguments: &str, answer: &str) -> (Output, Vec<String>) {
        let record = "printf '%s|' ${SBATCH_GRES-} \"$@\" >> ../../calls; echo >> ../../calls";
        self.write("sbatch", &format!("#!/bin/sh\n{record}\necho '{answer}'\n"));
        fs::set_permissions(self.path("sbatch"), fs::Permissions::from_mode(0o755)).unwrap();
        self.write("calls", "");
        let script = format!("PATH=$PWD:$PATH SBATCH_GRES=gpu sh out/slurm/submit.sh {arguments}");
        (self.shell(&[], &script), self.read("calls").lines().map(String::from).collect())
    }
}

#[test]
fn the_memory_forecast_covers_measured_peaks_and_is_near_them() {
    let grown = "model = 'ba'\nseed = 1\n";
    for study in [
        long_tails(12),
        "command = 'theory'\nmodel = 'ba'\nm = 3\n[grid]\nnodes = [1e10, 4e10]\n".into(),
        "command = 'continuum'\nmodel = 'ba'\nnodes = 1e6\n[grid]\nm = [1e4, 2e4, 3e4]\n".into(),
        format!(
            "command = 'validate'\n{grown}nodes = 200\nreplicas = 1000\n[grid]\nm = {:?}\n",
            list(12)
        ),
        format!(
            "command = 'ensemble'\n{grown}m = 2\nnodes = 8\nreplicas = 1e5\nmeasures = 'triangles'\n"
        ),
        format!(
            "command = 'ensemble'\n{grown}m = 2\nnodes = 3e6\nreplicas = 2\nsampler = 'edge-array'\n"
        ),
    ] {
        let desk = Desk::new(&study);
        let forecast = desk.json("sweep s.toml --dry-run --threads 2")["bytes"].as_u64().unwrap();
        let [run, resumed] = [(); 2].map(|()| desk.peak("sweep s.toml -o out --threads 2"));
        assert!(
            run.max(resumed) <= forecast && forecast <= 3 * run,
            "{forecast} against {run} and {resumed} for {study}"
        );
    }
}

#[test]
fn slurm_asks_for_the_memory_of_long_tails() {
    /// What every request has beyond the estimate, which would hide a study of this size.
    const SPARE_MEBIBYTES: u64 = 256;
    let desk = Desk::new(&long_tails(24));
    desk.ends(0, "sweep s.toml -o out --slurm --shards 1");
    for (script, command) in [
        ("array", "sweep s.toml -o out/shards/0 --shard 0/1 --threads 1"),
        ("merge", "merge out/shards/0 -o out --threads 1"),
    ] {
        let (peak, request) = (desk.peak(command), desk.request(script, "mem") - SPARE_MEBIBYTES);
        assert!((peak..6 * peak).contains(&(request << 20)), "{script}: {request}M for {peak}");
    }
}

#[test]
fn time_is_divided_by_the_threads_that_have_work() {
    let study = |replicas: u64| {
        format!(
            "command = 'ensemble'\nmodel = 'ba'\nm = 3\nseed = 1\nsampler = 'classes'\nnodes = 1e12\nreplicas = {replicas}\n"
        )
    };
    let minutes = |study: &str, threads: u64| {
        let desk = Desk::new(study);
        desk.ends(0, &format!("sweep s.toml -o out --slurm --shards 2 --threads {threads}"));
        (desk.request("array", "time") - 10) as f64
    };
    let one_replica = minutes(&study(2), 1);
    assert!(one_replica > 1000.0);
    // Each of the two shards has half the replicas, and grows them in rounds of 32.
    for (replicas, rounds) in [(2, 1.0), (8, 1.0), (64, 1.0), (66, 2.0), (128, 2.0)] {
        assert!((minutes(&study(replicas), 32) / one_replica - rounds).abs() < 0.01, "{replicas}");
    }
    let on_gpu =
        study(20_000).replace("1e12", "1e6").replace("sampler = 'classes'", "backend = 'gpu'");
    assert_eq!(minutes(&on_gpu, 32), minutes(&on_gpu, 1));
    let continuum = "command = 'continuum'\nmodel = 'ba'\nm = 1\nnodes = 1e14\n";
    assert!((minutes(continuum, 1) / minutes(continuum, 32) - 32.0).abs() < 0.5);

    let forecast = Desk::new(&study(1)).json("sweep s.toml --dry-run --threads 32");
    assert_eq!(forecast["seconds"], forecast["thread_seconds"]);
}

#[test]
fn the_merge_gets_only_the_options_of_sbatch_that_suit_it() {
    let desk = Desk::new(SMALL);
    desk.ends(0, "sweep s.toml -o out --slurm");
    for (arguments, for_merge) in [
        ("", ""),
        ("--array=3 --gres=gpu:1", ""),
        ("--array 3 --gres gpu:1 --partition short", "--partition|short|"),
        ("-a 3 -p short -G 1 -A lab", "-p|short|-A|lab|"),
        ("-a3 -pshort -G1 -c8 -N2 -n4", "-pshort|"),
        ("--arr=3 --part=short --acc lab --gpus-per-n 2", "--part=short|--acc|lab|"),
        ("-vHa 3 -vp short -Osa3", "-p|short|"),
        ("--mem=1G -t 5 --exclusive --exclude=n1 -o log -d afterok:7", "--exclude=n1|"),
        ("--comment 'a * b' -J 'my job' --qos=low --new-option 4", "--comment|a * b|--qos=low|"),
        ("--mail-type END -M other --wait-all-nodes=1", "--mail-type|END|-M|other|"),
    ] {
        let (output, calls) = desk.submit(arguments, "41;other");
        assert!(output.status.success(), "{output:?}");
        let all: String =
            shlex::split(arguments).unwrap().iter().map(|word| word.clone() + "|").collect();
        let expected = [
            format!("gpu|--parsable|{all}array.sh|"),
            format!("{for_merge}--dependency=afterany:41|merge.sh|"),
        ];
        assert_eq!(calls, expected);
    }
    let (output, calls) = desk.submit("--test-only", "");
    assert!(calls.len() == 1 && text(&output.stderr).contains("the merge is not submitted"));
}

#[track_caller]
fn assert_refused_for_memory(output: &Output) {
    let refused =
        output.status.code() == Some(2) && text(&output.stderr).contains("would need about");
    assert!(refused, "{output:?}");
}

#[test]
fn a_limit_by_ulimit_refuses_what_would_not_fit() {
    let desk = Desk::new(&long_tails(100));
    let limited =
        |limit: &str, job: &str| desk.shell(&[], &format!("ulimit {limit}; exec \"$0\" {job}"));
    assert_refused_for_memory(&limited("-d 300000", LARGE_JOB));
    assert_refused_for_memory(&limited("-v 400000", LARGE_JOB));
    let fitting = LARGE_JOB.replace("3e7", "4e6 --replicas 1");
    assert!(limited("-d 300000", &fitting).status.success());

    // A study's results outgrow the limit as they come, and again as they are read.
    assert_refused_for_memory(&limited("-d 200000", "sweep s.toml -o out --threads 1"));
    assert!(fs::read_dir(desk.path("out/parts")).unwrap().count() > 0);
    assert_refused_for_memory(&limited("-d 150000", "sweep s.toml -o out --threads 1"));
}

/// The command sees mock files in place of its `/proc` entries, in a mount namespace of its own.
#[test]
fn a_limit_by_a_control_group_refuses_what_would_not_fit() {
    const UNSHARE: [&str; 3] = ["unshare", "--map-root-user", "--mount"];
    const V1: [&str; 4] =
        ["cgroup cgroup rw,memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_rss"];
    const V2: [&str; 4] = ["cgroup2 cgroup2 rw", "memory.max", "memory.current", "anon"];
    if !Desk::new("").shell(&UNSHARE, "true").status.success() {
        return eprintln!("skipped: this system allows no mount namespace");
    }
    // In a container, the mount shows only the container's own part of the hierarchy.
    for ([kind, limit, usage, resident], membership, mount_root, own_group) in [
        (V1, "4:memory:/docker/abc", "/docker/abc", ""),
        (V1, "4:memory:/slurm/job_7", "/", "slurm/job_7"),
        (V2, "0::/", "/", ""),
        (V2, "0::/job_7/step_0", "/", "job_7/step_0"),
    ] {
        let desk = Desk::new("");
        let mount = desk.path("groups");
        fs::create_dir_all(mount.join(own_group)).unwrap();
        for group in Path::new(own_group).ancestors() {
            let bytes = if group.components().count() > 1 { 1u64 << 60 } else { 200 << 20 };
            let write = |name, text: String| fs::write(mount.join(group).join(name), text).unwrap();
            write(limit, format!("{bytes}\n"));
            write(usage, format!("{}\n", 190 << 20));
            write("memory.stat", format!("{resident} {}\n", 50 << 20));
        }
        desk.write("cgroup", &format!("{membership}\n"));
        desk.write(
            "mountinfo",
            &format!("40 36 0:36 {mount_root} {} rw - {kind}\n", mount.display()),
        );
        let mock = "for name in cgroup mountinfo; do mount -n --bind $name /proc/$$/$name; done";
        let output = desk.shell(&UNSHARE, &format!("{mock}; exec \"$0\" {LARGE_JOB} --replicas 1"));
        assert_refused_for_memory(&output);
        assert!(text(&output.stderr).contains("150.0 MiB is available"), "{output:?}");
    }
}

/// The JSON pointers of all parts of a value.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(all) => {
            all.iter().enumerate().map(|(at, one)| (at.to_string(), one)).collect()
        }
        _ => Vec::new(),
    };
    let below = |(key, child): (String, &Value)| {
        let own = [String::new()].into_iter().chain(pointers(child));
        own.map(|rest| format!("/{key}{rest}")).collect::<Vec<_>>()
    };
    children.into_iter().flat_map(below).collect()
}

/// Values to put in the place of this one.
fn replacements(value: &Value) -> Vec<Value> {
    let mut others = vec![Value::Null, json!(0), json!(u64::MAX), json!("theory"), json!([])];
    others.extend(value.as_u64().map(|number| json!(number + 1)));
    others.extend(value.as_bool().map(|flag| json!(!flag)));
    others.extend(value.as_array().map(|all| json!([&all[..], &all[..]].concat())));
    others.retain(|other| other != value);
    others
}

/// Merges shards 0 and 1 with each part of their plans replaced in turn, in both or only in the first.
fn merge_edited(desk: &Desk, in_both: bool, mut check: impl FnMut(&str, netgrow::Result<String>)) {
    let shards = ["0", "1"].map(|shard| desk.path(shard));
    let files = ["0/study.json", "1/study.json"].map(|name| (name, desk.read(name)));
    let first: Value = serde_json::from_str(&files[0].1).unwrap();
    for pointer in pointers(&first) {
        for other in replacements(first.pointer(&pointer).unwrap()) {
            for (name, stored) in &files[..1 + usize::from(in_both)] {
                let mut plan: Value = serde_json::from_str(stored).unwrap();
                *plan.pointer_mut(&pointer).unwrap() = other.clone();
                desk.write(name, &plan.to_string());
            }
            let out = tempfile::tempdir().unwrap();
            let merged = netgrow::merge(&shards, &out, &netgrow::Silent);
            let results = |_| fs::read_to_string(out.path().join("results.csv")).unwrap();
            check(&format!("{pointer} = {other}"), merged.map(results));
        }
    }
    files.iter().for_each(|(name, stored)| desk.write(name, stored));
}

#[test]
fn merge_refuses_any_edit_of_a_plan_and_the_sweep_repairs_it() {
    let desk = Desk::new(SMALL);
    let sweep = |shard| desk.json(&format!("sweep s.toml -o {shard} --shard {shard}/2"));
    let _ = [0, 1].map(sweep);
    merge_edited(&desk, true, |edit, merged| {
        let is_refused = merged.is_err_and(|error| error.to_string().contains("study.json"));
        // Without its checksum, it is a sound plan of the first release.
        assert_eq!(is_refused, edit != "/checksum = null", "{edit}");
    });
    let stored = desk.read("0/study.json");
    for damaged in ["", &stored[..stored.len() / 2], "[]", &stored.replace("[2,3]", "[3,2]")] {
        desk.write("0/study.json", damaged);
        assert!(desk.ends(1, "merge 0 1 -o out").1.contains("study.json"), "{damaged}");
    }
    assert_eq!(sweep(0)["timing"]["replicas_grown"], 0);
    desk.ends(0, "merge 0 1 -o out");
}

#[test]
fn an_edit_of_a_plan_with_no_checksum_is_refused_or_changes_no_row() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    for name in ["validate", "measures"] {
        let desk = Desk::new("");
        let copied = Command::new("cp")
            .arg("-r")
            .arg(fixtures.join(name).join("."))
            .arg(desk.path(""))
            .status();
        assert!(copied.unwrap().success());
        let truth = desk.read("results.csv");
        merge_edited(&desk, false, |edit, merged| {
            assert!(merged.is_err() || merged.is_ok_and(|results| results == truth), "{edit}");
        });
        // The same new label in all shards cannot be told from the true one, but nothing may panic.
        let numbers = |csv: &str| {
            let rows = csv
                .lines()
                .skip(1)
                .map(|row| row.rsplit(',').take(5).collect::<Vec<_>>().join(","));
            rows.collect::<Vec<_>>()
        };
        merge_edited(&desk, true, |edit, merged| {
            assert!(merged.is_err() || numbers(&merged.unwrap()) == numbers(&truth), "{edit}");
        });
    }
}

#[test]
fn a_plan_with_no_checksum_must_describe_its_pieces() {
    let continuum = "command = 'continuum'\nmodel = 'fitness'\nm = 2\nnodes = 99\nreplicas = 2\n";
    let measured = format!("measures = 'triangles'\n{SMALL}");
    for (study, key, value) in [
        (&*measured, "measures", json!("triangles,diameter")),
        (&*measured, "measures", Value::Null),
        (SMALL, "measures", json!("triangles")),
        (continuum, "command", json!("theory")),
        (continuum, "draws", json!(false)),
    ] {
        let desk = Desk::new(study);
        desk.ends(0, "sweep s.toml -o all");
        let mut plan: Value = serde_json::from_str(&desk.read("all/study.json")).unwrap();
        plan.as_object_mut().unwrap().shift_remove("checksum");
        plan[key] = value;
        desk.write("all/study.json", &plan.to_string());
        assert!(desk.ends(1, "merge all -o out").1.contains("does not describe the stored work"));
    }
}
