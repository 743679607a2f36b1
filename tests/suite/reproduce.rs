//! `reproduce`, with and without the public networks.

use serde_json::Value;

use crate::command::{netgrow, text};

fn checks<'a>(json: &'a Value, paper: &str, name: &str) -> &'a [Value] {
    let is_it = |exhibit: &&Value| {
        exhibit["name"] == name && exhibit["paper"].as_str().unwrap().starts_with(paper)
    };
    json["exhibits"].as_array().unwrap().iter().find(is_it).unwrap()["checks"].as_array().unwrap()
}

/// Of the checks that can be compared.
fn verdicts(json: &Value, paper: &str, name: &str) -> Vec<bool> {
    checks(json, paper, name).iter().filter_map(|check| check["agrees"].as_bool()).collect()
}

#[test]
fn the_page_is_self_contained_and_marks_each_value() {
    let (folder, data) = (tempfile::tempdir().unwrap(), crate::public_data::folder());
    let own_data = folder.path().join("data");
    std::fs::create_dir(&own_data).unwrap();
    std::fs::write(own_data.join("email-Enron.<b>"), "1 2\n2 3\n3 1\n3 4\n").unwrap();
    let mut command = netgrow("reproduce --seed 1 --format json --data");
    let output =
        command.arg(data.as_ref().unwrap_or(&own_data)).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));

    let record: netgrow::Record<netgrow::Reproduction> =
        serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(serde_json::to_string(&record).unwrap(), text(&output.stdout).trim_end());

    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    // The paper gives its delta for one of the table's 22 rows.
    let table = checks(&json, "Constraints", "Table 2");
    assert_eq!(verdicts(&json, "Constraints", "Table 2"), [true]);
    let lacks_delta =
        |check: &&Value| check["not_comparable"].as_str().is_some_and(|why| why.contains('δ'));
    assert_eq!(table.iter().filter(lacks_delta).count(), 21);
    let number =
        |text: &Value| text.as_str().unwrap().split(' ').next().unwrap().parse::<f64>().unwrap();
    let is_close =
        |check: &&Value| (number(&check["ours"]) - number(&check["published"])).abs() <= 0.03;
    assert_eq!(table.iter().filter(is_close).count(), 9);
    assert_eq!(verdicts(&json, "Constraints", "Figure 2"), [false; 0]);
    let all = record.result.exhibits.iter().flat_map(|exhibit| &exhibit.checks);
    assert!(all.clone().all(|check| check.agrees.is_some() != check.not_comparable.is_some()));
    assert_eq!(record.result.tally().1, all.filter(|check| check.agrees.is_some()).count());
    assert_eq!(verdicts(&json, "Constraints", "Figure 6"), [true, true]);
    assert_eq!(verdicts(&json, "MSP", "Figure 4"), [true, true, false]);
    assert_eq!(verdicts(&json, "MSP", "Figure 5"), [false, true]);
    assert_eq!(verdicts(&json, "MSP", "Figure 7"), [true, true, true, false]);
    let rebuilt =
        if data.is_some() { [false, false, true].to_vec() } else { [false, false].to_vec() };
    assert!(verdicts(&json, "MSP", "Figure 6").starts_with(&rebuilt));

    let page = std::fs::read_to_string(folder.path().join("reproduction/index.html")).unwrap();
    assert_eq!(page.matches("<svg").count(), if data.is_some() { 11 } else { 8 });
    assert!(
        page.contains("cit-Patents.txt.gz")
            && page.contains("✓ agrees")
            && page.contains("✗ differs")
            && page.contains(">not comparable<")
    );
    assert!(
        ["<script", " src=", "href=\"http", "<b>", "NaN"].iter().all(|part| !page.contains(part))
    );
}

#[test]
fn another_page_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("index.html"), "mine").unwrap();
    let output = netgrow("reproduce -o .").current_dir(&folder).output().unwrap();
    assert_eq!(
        (output.status.code(), &*std::fs::read(folder.path().join("index.html")).unwrap()),
        (Some(2), &b"mine"[..])
    );
}
