//! `stats`, `fit` and `--start`, as a user meets them.

use std::io::Write;
use std::process::{Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::command::{netgrow, text};
use crate::desk::Desk;

fn run(folder: &TempDir, arguments: &str, input: &str) -> Output {
    let mut child = netgrow(arguments).current_dir(folder).stdin(Stdio::piped()).spawn().unwrap();
    // A refusal may come before the input is read.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

fn json(folder: &TempDir, arguments: &str, input: &str) -> Value {
    let output = run(folder, &format!("{arguments} --format json"), input);
    assert!(output.status.success(), "{}", text(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn isolated_nodes_survive_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["a.txt", "a.csv.gz", "a.mtx", "a.graphml", "a.npy", "a.npy.gz"];
    let grown = json(
        &folder,
        &format!(
            "grow msp2 --beta 0.9 --alpha 0.5 --b 1 --nodes 1000 --seed 1 -o {}",
            files.join(" -o ")
        ),
        "",
    );
    assert!(grown["isolated"].as_u64() > Some(100));
    let all = files.map(|file| json(&folder, &format!("stats {file}"), ""));
    for stats in &all {
        assert_eq!(
            [&stats["nodes"], &stats["edges"], &stats["count"][0]],
            [&json!(1000), &grown["edges"], &grown["isolated"]]
        );
        assert_eq!(stats["modularity"], all[0]["modularity"]);
    }
}

#[test]
fn stats_gives_the_measures_asked_for_and_reports_what_it_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let output = run(
        &folder,
        "stats - --measures assortativity,triangles --format csv --plot k.svg",
        "a b\nb c\nc a\nb a\nc c\n",
    );
    let csv = "degree,count,pk,ccdf,nodes,edges,triangles,assortativity,self_loops_dropped,duplicates_merged\n2,3,1.0,1.0,3,3,1,,1,1\n";
    assert_eq!(text(&output.stdout), csv);
    assert!(
        text(&output.stderr).contains("self-loops dropped 1, repeated edges merged 1")
            && folder.path().join("k.svg").exists()
    );
    let all = json(&folder, "stats -", "a b\nb c\nc a\n");
    let keys = "format_version run nodes edges max_degree mean_degree p99_degree components triangles transitivity average_clustering \
        assortativity spectral_radius modularity diameter vertex_entropy self_loops_dropped duplicates_merged degree count pk ccdf knn clustering_by_degree log_bins timing";
    assert!(
        all.as_object().unwrap().keys().eq(keys.split_whitespace())
            && all["assortativity"].is_null()
    );
}

#[test]
fn labels_that_are_written_out_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let input = "source,target\n=1+1,@cmd\n@cmd,-5\n-5,\"<a> & \"\"b\"\";=2\"\n";
    json(&folder, "stats - --per-node n.csv --per-node n.graphml", input);
    json(&folder, "grow ba --m 1 --nodes 9 --start - -o g.graphml", input);
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let csv = read("n.csv");
    let mut rows = csv::Reader::from_reader(csv.as_bytes());
    assert_eq!(
        rows.headers().unwrap(),
        vec!["node", "degree", "triangles", "clustering", "vertex_entropy", "community"]
    );
    let labels: Vec<_> = rows.records().map(|row| row.unwrap()[0].to_string()).collect();
    assert_eq!(labels, ["-5", "<a> & \"b\";=2", "'=1+1", "'@cmd"]);
    for (name, nodes) in [("n.graphml", 4), ("g.graphml", 9)] {
        assert!(read(name).contains("&lt;a&gt; &amp; &quot;b&quot;;=2"));
        assert_eq!(json(&folder, &format!("stats {name}"), "")["nodes"], nodes);
    }
}

#[test]
fn fit_reports_its_keys_and_repeats_by_its_own_command() {
    let folder = tempfile::tempdir().unwrap();
    json(&folder, "grow ba --m 2 --nodes 200 --seed 1 -o a.txt", "");
    let table = run(
        &folder,
        "fit a.txt --models ba,powerlaw --bootstrap 40 -o first.json --plot fit.png",
        "",
    )
    .stdout;
    let repeat =
        text(&table).lines().find_map(|line| line.strip_prefix("  repeat with: netgrow ")).unwrap();
    let first: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("first.json")).unwrap()).unwrap();
    assert_eq!(json(&folder, repeat, "")["fits"], first["fits"]);
    let [ba, law] = &first["fits"].as_array().unwrap()[..] else { panic!() };
    assert!(
        ba["model"] == "ba"
            && ba["rank"] == 1
            && ba["parameters"]["m"].is_f64()
            && ba["recipe"]["m"] == 1.985
    );
    assert!(
        law["model"] == "powerlaw"
            && law["rank"].is_null()
            && law["parameters"]["xmin"].is_u64()
            && law["p_value"].is_f64()
    );

    let tiny = run(&folder, "fit - --models powerlaw --xmin 3", "0\n0\n3\n3\n8\n8\n");
    assert!(text(&tiny.stderr).contains("only 4 values") && text(&tiny.stdout).contains("2.5445"));
}

#[test]
fn a_wrong_call_has_status_2_and_a_bad_file_status_1() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.csv"), "1,2\n2,3\n").unwrap();
    for (arguments, status, part) in [
        ("stats a.csv --measures girth", 2, "girth"),
        ("stats a.csv --input-format values", 2, "for fit"),
        ("stats a.csv -o ./a.csv", 2, "is the input"),
        ("stats a.csv --per-node a.csv", 2, "is the input"),
        ("grow ba --m 1 --start a.csv -o a.csv", 2, "is the input"),
        ("ensemble ba --m 1 --columns 1,2", 2, "--start"),
        ("ensemble entropic --m 1 --epsilon 0.1 --measures", 2, "no graph"),
        ("fit a.csv --models ba --xmin 2", 2, "powerlaw"),
        ("fit a.csv --models banana", 2, "banana"),
        ("stats missing.txt", 1, "missing.txt"),
        ("stats .", 1, "cannot be read"),
        ("stats -", 1, "standard input, line 2"),
        ("reproduce --data missing", 1, "missing"),
    ] {
        let output = run(&folder, arguments, "1 2\n3\n");
        assert!(
            output.status.code() == Some(status) && text(&output.stderr).contains(part),
            "{arguments}: {}",
            text(&output.stderr)
        );
    }
    assert_eq!(std::fs::read(folder.path().join("a.csv")).unwrap(), b"1,2\n2,3\n");
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let desk = Desk::new("");
    desk.write("f.csv", "0.5\n1\n");
    desk.ends(0, "grow ba --m 2 --nodes 50 -o g.txt");
    assert!(
        desk.ends(2, "fit g.txt --models fitness --fitness f.csv -o f.csv")
            .1
            .contains("is the input")
    );
    assert!(desk.ends(2, "stats g.txt -o x.csv --per-node ./x.csv").1.contains("two outputs"));
    assert!(desk.read("f.csv") == "0.5\n1\n" && !desk.path("x.csv").exists());
}

#[test]
fn a_distribution_is_not_taken_for_edges() {
    let desk = Desk::new("");
    desk.ends(0, "theory constrained --m 3 --capacity 41 --method rate -o ours.csv");
    desk.write("named.csv", "k,P(k)\n1,1\n2,0\n");
    desk.write("bare.txt", "1 0.5\n2 0.25\n3 2.5e-1\n");
    for line in ["fit ours.csv", "stats ours.csv", "fit named.csv", "fit bare.txt"] {
        assert!(desk.ends(1, line).1.contains("looks like a distribution"), "{line}");
    }
    desk.write("counts.txt", "10 5\n11 4\n12 3\n13 2\n14 1\n15 1\n");
    assert!(desk.ends(1, "fit counts.txt").1.contains("histogram or an edge list"));
}

#[test]
fn growth_models_are_fitted_where_no_power_law_is() {
    let desk = Desk::new("");
    desk.write(
        "ring.txt",
        &String::from_iter((0..50).map(|node| format!("{node} {}\n", (node + 1) % 50))),
    );
    let fits = desk.json("fit ring.txt --models powerlaw,ba --seed 1");
    assert_eq!([&fits["fits"][0]["model"], &fits["unfitted"][0]["model"]], ["ba", "powerlaw"]);
}
