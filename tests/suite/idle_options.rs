//! Options that would change nothing are errors. `src/job/options/tests.rs` walks the whole table of
//! options, and these tests cover the command's status and messages, and studies.

use netgrow::{Data, Job, Request, Runner, Silent, Study, Sweep};

use crate::desk::Desk;
use crate::gpu_gate::gpu_test_may_run;

const COPY: &str = "mechanism = [{kind = 'copy', probability = 1, p = 0.3}]";
const BA: &str = "command = 'ensemble'\nmodel = 'ba'\nnodes = 50\nreplicas = 2\n";
const LOCAL: &str = "command = 'ensemble'\nmodel = 'msp2'\nnodes = 50\nalpha = 1\nb = 1\nseed = 1\nsampler = 'fenwick'\n";

#[test]
fn an_idle_option_has_status_2_and_says_why() {
    let desk = Desk::new(&format!("{BA}m = 2"));
    desk.write("copy.toml", COPY);
    desk.write("g.txt", "0 1\n1 2\n2 0\n2 3\n");
    for (arguments, message) in [
        ("fit g.txt --models ba --bootstrap 7", "--bootstrap would change nothing"),
        ("fit g.txt --models ba --bootstrap 1000", "it is for powerlaw"),
        ("fit g.txt --models powerlaw --replicas 4", "--replicas is for growth models"),
        ("fit g.txt --models ba --weight k", "--weight is for none of the models"),
        ("fit g.txt --set b=1", "--set is for none of the models"),
        ("fit g.txt --models constrained --fitness 1..2", "--fitness is for none of the models"),
        ("validate aging --m 2 --decay 1 --backend gpu", "there is no continuum"),
        ("validate nonlinear --m 2 --power 2 --backend cpu", "there is no continuum"),
        (
            "ensemble mspn --mechanisms copy.toml --sampler fenwick",
            "--sampler would change nothing",
        ),
        ("grow msp2 --beta 0 --alpha 1 --b 1 --sampler auto", "needs a sampler"),
        ("ensemble ba --m 2 --backend gpu --sampler classes", "a GPU has only one way"),
        ("ensemble ba --m 2 --nodes 50 --snapshots 50", "--snapshots would change nothing"),
        ("continuum ba --m 2 --backend cpu --device 0", "--device would change nothing"),
        ("ensemble ba --m 2 --backend auto --device 0", "this job runs on the CPU"),
        ("validate aging --m 2 --decay 1 --device 0", "there is no continuum"),
        ("sweep s.toml -o out --device 0", "this job runs on the CPU"),
        ("sweep s.toml -o out --slurm --device 0", "the card that Slurm gives it"),
        ("stats g.txt --backend cpu", "this job runs on the CPU"),
        ("reproduce --backend auto", "this job runs on the CPU"),
        ("sweep s.toml --dry-run -o out", "--dry-run reads and writes no folder"),
        ("grow ba --m 2 --format table", "the graph needs -o FILE"),
    ] {
        let (out, error) = desk.ends(2, arguments);
        assert!(out.is_empty() && error.contains(message), "{arguments}: {error}");
    }
    assert!(!desk.path("out").exists() && !desk.path("reproduction").exists());
}

#[test]
fn a_default_may_be_named_where_the_option_matters() {
    let (desk, job) = (Desk::new(""), "validate ba --m 2 --nodes 50 --seed 1");
    let named = "--sampler auto --backend auto --exact-backend auto --replicas 32";
    assert_eq!(desk.json(&format!("{job} {named}"))["exact"], desk.json(job)["exact"]);
}

#[test]
fn every_command_accepts_a_seed_and_threads() {
    let desk = Desk::new(&format!("{BA}m = 2"));
    for arguments in [
        "theory ba --m 2 --nodes 50 -o a.json",
        "plot a.json -o a.svg",
        "sweep s.toml --shard 0/1 -o shard",
        "merge shard -o whole",
        "devices",
        "completions bash",
    ] {
        desk.ends(0, &format!("{arguments} --seed 3 --threads 1"));
    }
    assert!(desk.ends(2, "devices --seed x").1.contains("--seed must be"));
}

#[test]
fn the_line_that_repeats_a_job_names_no_idle_option() {
    let desk = Desk::new("");
    desk.write("copy.toml", COPY);
    let mut jobs = vec!["ensemble mspn --mechanisms copy.toml"];
    if gpu_test_may_run(!netgrow::devices().adapters.is_empty()) {
        jobs.push("ensemble ba --m 2 --backend gpu");
    }
    for job in jobs {
        let table = desk.ends(0, &format!("{job} --nodes 50 -o first.csv")).0;
        let repeat = table.lines().find_map(|line| line.strip_prefix("  repeat with: netgrow "));
        desk.ends(0, &format!("{} -o second.csv", repeat.unwrap()));
        assert_eq!(desk.read("first.csv"), desk.read("second.csv"));
    }
}

#[test]
fn data_in_memory_that_a_job_would_ignore_are_refused() {
    for (command, subjects) in [("stats", vec!["g.txt".into()]), ("devices", Vec::new())] {
        let data = Some(Data::Network(2, vec![[0, 1]]));
        let request = Request { command: command.into(), subjects, ..Request::default() };
        assert!(
            Runner::new(Job::parse(request).unwrap(), data)
                .err()
                .unwrap()
                .to_string()
                .contains("would ignore the data")
        );
    }
}

#[test]
fn a_study_s_option_must_matter_at_some_point() {
    let desk = Desk::new(&format!("{LOCAL}[grid]\nbeta = [0]"));
    for how in ["-o out", "--dry-run", "-o out --slurm", "-o out --shard 0/2"] {
        let error = desk.ends(2, &format!("sweep s.toml {how}")).1;
        assert!(error.contains("--sampler would change nothing"), "{error}");
    }
    assert!(!desk.path("out").exists());
    desk.write("s.toml", &format!("{LOCAL}[grid]\nbeta = [0, 0.5]"));
    assert_eq!(desk.json("sweep s.toml -o out")["points"][0]["status"], "done");
}

#[test]
fn a_stored_study_with_an_idle_option_resumes() {
    let desk = Desk::new(&format!("{LOCAL}beta = 0\nreplicas = 2"));
    let study = Study::read(desk.path("s.toml")).unwrap();
    Sweep::open(study, desk.path("out"), None, &Silent).unwrap().run(&Silent).unwrap();
    desk.write("s.toml", &format!("{LOCAL}beta = 0\nreplicas = 5"));
    assert_eq!(desk.json("sweep s.toml -o out")["timing"]["replicas_grown"], 3);
    desk.ends(0, "sweep s.toml -o out/shards/1 --shard 1/2");
}

#[test]
fn the_seed_of_sweep_takes_the_place_of_the_study_s() {
    let desk = Desk::new(&format!("{BA}m = 2\nseed = 5"));
    desk.write("other.toml", &format!("{BA}m = 2\nseed = 7"));
    desk.write("none.toml", &format!("{BA}m = 2"));
    desk.write("grid.toml", &format!("{BA}m = 2\n[grid]\nseed = [1, 2]"));
    assert_eq!(desk.ends(0, "sweep s.toml -o same --seed 5").1, "");
    assert_eq!(desk.ends(0, "sweep none.toml -o given --seed 5").1, "");
    let note = desk.ends(0, "sweep other.toml -o replaced --seed 5").1;
    assert!(note.contains("--seed 5 replaces the study's seed, 7"), "{note}");
    desk.ends(0, "sweep s.toml -o plain");
    for folder in ["same", "given", "replaced"] {
        assert_eq!(desk.read(&format!("{folder}/results.csv")), desk.read("plain/results.csv"));
    }
    assert!(desk.ends(2, "sweep s.toml -o plain --seed 6").1.contains("with the seed 5"));
    assert!(desk.ends(0, "sweep grid.toml -o grid --seed 5").1.contains("--seed changes nothing"));
    desk.ends(0, "sweep other.toml -o cluster --slurm --seed 5");
    assert!(desk.read("cluster/slurm/array.sh").contains(" --seed 5"));
}
