//! Each replica's values, counts and graph.

use std::collections::BTreeMap;
use std::fs;

use itertools::Itertools;
use netgrow::{Error, GrowthOptions, Silent};

use crate::desk::Desk;

const FILES: &str = "--per-replica v.csv --per-replica-counts c.csv";

impl Desk {
    /// The header, and the rows as numbers. An empty cell is NaN.
    fn table(&self, name: &str) -> (String, Vec<Vec<f64>>) {
        let text = self.read(name);
        let (header, rows) = text.split_once('\n').unwrap();
        let number = |cell: &str| if cell.is_empty() { f64::NAN } else { cell.parse().unwrap() };
        (header.into(), rows.lines().map(|row| row.split(',').map(number).collect()).collect())
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).sorted().collect()
    }
}

#[test]
fn a_replica_s_rows_describe_the_graph_that_grow_gives() {
    let desk = Desk::new("");
    for model in [
        "ba --m 2.5 --sampler edge-array",
        "constrained --m 3 --capacity 20 --sampler classes",
        "fitness --m 2 --sampler rejection",
        "msp2 --beta 0.4 --alpha 1 --b 0.3 --sampler fenwick",
    ] {
        let job = format!("{model} --nodes 300 --seed 7");
        desk.ends(0, &format!("ensemble {job} --replicas 4 --measures triangles,edges {FILES}"));
        let ((header, values), (counted, counts)) = (desk.table("v.csv"), desk.table("c.csv"));
        assert_eq!(header, "replica,nodes,edges,max_degree,mean_square_degree,triangles");
        assert_eq!((counted.as_str(), values.len()), ("replica,degree,count", 4));

        for (replica, option) in [(0, ""), (1, " --replica 1"), (3, " --replica 3")] {
            desk.ends(0, &format!("grow {job}{option} -o g.txt"));
            let (text, mut degrees, mut edges) = (desk.read("g.txt"), [0.0; 300], Vec::new());
            for line in text.lines().filter(|line| !line.starts_with('#')) {
                let (newer, older) = line.split_once(' ').unwrap();
                let ends: [usize; 2] = [newer, older].map(|end| end.parse().unwrap());
                ends.iter().for_each(|&end| degrees[end] += 1.0);
                edges.push(ends);
            }
            let closed = |&[a, b]: &[usize; 2]| {
                edges.iter().filter(|&&[from, c]| from == b && edges.contains(&[a, c])).count()
            };
            let expected = [
                replica as f64,
                300.0,
                edges.len() as f64,
                degrees.into_iter().fold(0.0, f64::max),
                degrees.iter().map(|degree| degree * degree).sum::<f64>() / 300.0,
                edges.iter().map(closed).sum::<usize>() as f64,
            ];
            assert_eq!(values[replica], expected, "{model}");

            let histogram = degrees.into_iter().sorted_by(f64::total_cmp).dedup_with_count();
            let rows = histogram.map(|(count, degree)| vec![replica as f64, degree, count as f64]);
            let own = counts.iter().filter(|row| row[0] == replica as f64);
            assert_eq!(own.cloned().collect_vec(), rows.collect_vec(), "{model}");
        }
    }
}

/// There are enough replicas that one thread hands them over in three rounds, and three threads in one.
#[test]
fn the_files_add_up_to_the_ensemble_on_any_number_of_threads() {
    let desk = Desk::new("");
    let job = "ensemble ba --m 1.5 --nodes 40 --replicas 2500 --seed 7 --snapshots 10 \
               --measures assortativity";
    let plain = desk.ends(0, &format!("{job} --format csv")).0;
    let bytes = [1, 3].map(|threads| {
        let result = desk.ends(0, &format!("{job} --format csv --threads {threads} {FILES}")).0;
        assert_eq!(result, plain);
        [desk.read("v.csv"), desk.read("c.csv")]
    });
    assert!(bytes[0] == bytes[1]);

    let (values, (header, counts)) = (desk.table("v.csv").1, desk.table("c.csv"));
    assert_eq!(header, "replica,nodes,degree,count");
    let order = (0..2500).cartesian_product([10, 40]);
    assert!(values.iter().map(|row| (row[0] as u64, row[1] as u64)).eq(order));
    assert!(counts.is_sorted_by(|a, b| a[..3] < b[..3]));

    let whole = desk.json(job);
    for (nodes, result) in [(10.0, &whole["snapshots"][0]), (40.0, &whole)] {
        let mut summed = BTreeMap::new();
        for row in counts.iter().filter(|row| row[1] == nodes) {
            *summed.entry(row[2] as u64).or_insert(0) += row[3] as u64;
        }
        assert_eq!(result["degree"], serde_json::json!(summed.keys().collect_vec()));
        assert_eq!(result["count"], serde_json::json!(summed.values().collect_vec()));
        for (column, key) in [(2, "edges"), (3, "max_degree")] {
            let sum: f64 = values.iter().filter(|row| row[1] == nodes).map(|row| row[column]).sum();
            assert!((sum / 2500.0 - result[key]["mean"].as_f64().unwrap()).abs() < 1e-12, "{key}");
        }
    }
}

#[test]
fn an_undefined_measure_leaves_its_cell_empty() {
    let desk = Desk::new("");
    // The start is a complete graph, whose degrees do not vary.
    let job = "ensemble ba --m 2 --nodes 9 --snapshots 3 --replicas 1 --measures assortativity";
    desk.ends(0, &format!("{job} --per-replica v.csv"));
    assert_eq!(desk.read("v.csv").lines().nth(1), Some("0,3,3,2,4.0,"));
}

#[test]
fn what_cannot_give_each_replica_is_refused_and_leaves_no_file() {
    let desk = Desk::new("command = 'ensemble'\nmodel = 'ba'\nm = 2\nper_replica = 'v.csv'\n");
    desk.write("start.csv", "source,target\n0,1\n1,2\n");
    let job = "ensemble ba --m 2 --nodes 50";
    for (status, arguments, why) in [
        (2, format!("{job} --per-replica v.json"), "--per-replica must end in .csv"),
        (2, format!("{job} --per-replica-counts c"), "--per-replica-counts must end in .csv"),
        (2, format!("{job} --per-replica v.csv --per-replica-counts ./v.csv"), "v.csv"),
        (2, format!("{job} --per-replica v.csv -o v.csv"), "v.csv"),
        (2, format!("{job} --start start.csv --per-replica start.csv"), "start.csv"),
        (1, format!("{job} --per-replica nowhere/v.csv"), "cannot write"),
        (2, format!("{job} --backend gpu {FILES}"), "only sums over replicas"),
        (2, "sweep s.toml -o out".into(), "no key of a study"),
        (2, "grow ba --m 2 --replica 1e9".into(), "--replica must be"),
        (1, format!("ensemble custom --m 2 --weight k*(3-k) {FILES}"), "growth stopped"),
    ] {
        let error = desk.ends(status, &arguments).1;
        assert!(error.contains(why), "{arguments}: {error}");
        assert_eq!(desk.names(), ["s.toml", "start.csv"], "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_old_file_and_leaves_no_other() {
    let desk = Desk::new("");
    desk.write("v.csv", "old");
    let job = format!("ensemble ba --m 2 --nodes 100 --replicas 1e7 {FILES}");
    let mut child = desk.command(&job).spawn().unwrap();
    // The files have no name until they are complete.
    let open_files = format!("/proc/{}/fd", child.id());
    let is_long = |open: fs::DirEntry| fs::metadata(open.path()).is_ok_and(|it| it.len() > 999);
    while !fs::read_dir(&open_files).unwrap().flatten().any(is_long) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(desk.names(), ["s.toml", "v.csv"]);
    assert_eq!(desk.read("v.csv"), "old");
}

/// It would not end if the replicas were all grown before the first is handed over.
#[test]
fn replicas_are_handed_over_as_they_grow_and_an_error_ends_the_job() {
    let growth = GrowthOptions { nodes: 20, replicas: 1_000_000_000, ..GrowthOptions::default() };
    let (model, mut seen) = ("ba --m 2".parse().unwrap(), Vec::new());
    let ended = netgrow::ensemble_by_replica(&model, &growth, &Silent, |one| {
        seen.push(one.replica);
        (one.replica < 2).ok_or(Error::Interrupted)
    });
    std::assert_matches!(ended, Err(Error::Interrupted));
    assert_eq!(seen, [0, 1, 2]);
}

#[test]
fn grow_says_when_an_ensemble_would_take_another_sampler() {
    let desk = Desk::new("");
    let note = |job: &str| desk.ends(0, &format!("grow {job} --seed 1 -o g.npy")).1;
    let large = "ba --m 1 --nodes 5e6";
    assert!(note(large).contains("its replica 0, give the ensemble --sampler edge-array"));
    assert_eq!(note(&format!("{large} --sampler edge-array")), "");
    assert_eq!(note("ba --m 1 --nodes 100"), "");
}
