//! Weights on which a sampler that proposes by upper bounds would stall.

use std::assert_matches;

use netgrow::{Error, GrowthOptions, Mechanisms, Model, SamplerChoice, Silent};

use crate::support::{file_of, growth, model, read};

fn auto_pick(model: &Model, nodes: u64) -> String {
    netgrow::ensemble(model, &growth(nodes, 1), &Silent).unwrap().run.sampler.unwrap()
}

#[test]
fn auto_takes_the_tree_where_other_samplers_would_stall() {
    let one_far_above = file_of(&format!("{}5000000", "4\n".repeat(2000)));
    let file = one_far_above.display();
    for (text, nodes) in [
        ("custom --m 2 --weight k^4*max(0,1000-k)", 10_000),
        ("custom --m 2 --weight exp(k)", 500),
        ("nonlinear --m 2 --power 100", 300),
        ("custom --m 3 --weight k^7*exp(-k/90)+1e-100", 50_000),
        ("custom --m 5 --weight 1+7e5*max(0,k-36.8)", 1400),
        ("custom --m 2 --weight 1+1e5*max(0,k-10.7)", 800),
        ("custom --m 30 --weight 1+2e5*exp(-((k-92)/8)^2)", 2600),
        (&format!("fitness --m 2 --fitness {file}"), 5000),
        (&format!("constrained --m 2 --capacity {file}"), 5000),
    ] {
        assert_eq!(auto_pick(&model(text), nodes), "fenwick", "{text}");
    }
    for weight in ["k^-14", "k^7*max(0,180-k)"] {
        let mixture = Mechanisms::default().kernel(0.9, 3.0, weight).local(0.1, 1.0);
        assert_eq!(auto_pick(&mixture.model().unwrap(), 10_000), "fenwick", "{weight}");
    }
}

#[test]
fn auto_keeps_the_classes_for_gradual_weights() {
    for text in [
        "nonlinear --m 2 --power 3",
        "nonlinear --m 2 --power -5",
        "attractive --m 30 --offset -29.999",
        "custom --m 3 --weight k*(500-k)",
        "custom --m 3 --weight k^0.8/(1+k/200)",
    ] {
        assert_eq!(auto_pick(&model(text), 20_000), "classes", "{text}");
    }
}

#[test]
fn auto_takes_the_edge_array_only_where_enough_ends_are_kept() {
    for (text, nodes, pick) in [
        ("constrained --m 4 --capacity 6..90", 1000, "slots"),
        ("constrained --m 4 --capacity 6..90", 20_000, "edge-array"),
        ("constrained --m 4 --capacity 10 --fitness uniform", 1000, "slots"),
        ("constrained --m 4 --capacity 10 --fitness uniform", 200_000, "edge-array"),
        ("constrained --m 4 --capacity 6..11", 200_000, "rejection"),
        ("aging --m 30 --decay 10", 1000, "edge-array"),
        ("aging --m 2 --decay -6", 1000, "edge-array"),
        ("aging --m 30 --decay -1", 100, "age-blocks"),
        ("aging --m 30 --decay -10", 1000, "age-blocks"),
    ] {
        assert_eq!(auto_pick(&model(text), nodes), pick, "{text}");
    }
    let mixture = |weight| Mechanisms::default().kernel(0.9, 3.0, weight).local(0.1, 1.0).model();
    for (weight, pick) in [("1", "edge-array"), ("k+2", "edge-array"), ("k^1.5", "rejection")] {
        assert_eq!(auto_pick(&mixture(weight).unwrap(), 1000), pick, "{weight}");
    }
}

#[test]
fn age_blocks_take_the_jobs_that_the_edge_array_cannot() {
    let star = read("star", "0 1\n0 2\n0 3\n0 4\n0 5\n0 6\n").unwrap();
    let from_a_star = model("aging --m 1 --decay 2").starting_from(star);
    for model in [model("aging --m 30 --decay -10"), from_a_star] {
        let by_ends = GrowthOptions { sampler: SamplerChoice::EdgeArray, ..growth(100, 1) };
        let record = netgrow::ensemble(&model, &by_ends, &Silent).unwrap();
        assert_eq!(record.run.sampler.unwrap(), "age-blocks");
    }
}

#[test]
fn a_weight_that_overflows_ends_the_job_with_its_degree() {
    for text in ["custom --m 2 --weight exp(k)", "nonlinear --m 2 --power 100"] {
        let ended = netgrow::ensemble(&model(text), &growth(10_000, 32), &Silent);
        assert_matches!(ended, Err(Error::Parameter(why)) if why.starts_with("the weight at degree"));
    }
}

#[test]
fn the_classes_give_up_when_they_stall() {
    let model = model("custom --m 2 --weight k^6*max(0,1000-k)");
    let by_classes = GrowthOptions { sampler: SamplerChoice::Classes, ..growth(3000, 1) };
    let ended = netgrow::ensemble(&model, &by_classes, &Silent);
    assert_matches!(ended, Err(Error::SamplerStalls));
    let timed = netgrow::samplers(&model, &[3000], 1, Some(1), &Silent).unwrap().result;
    assert!(timed.skipped.iter().any(|one| one.name == "classes" && one.reason.contains("stalls")));
}
