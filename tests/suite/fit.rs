//! Fits of growth models to networks that we grew.

use itertools::Itertools;
use netgrow::report::{Drawable, Format, Report};
use netgrow::{
    Distance, FitOptions, Fits, GrowthOptions, Model, Network, Record, Sample, Silent, Values,
};

use crate::support::{grown, growth};

pub fn fit(sample: Sample, models: &str) -> Record<Fits> {
    let fitting = FitOptions {
        models: models.split_terminator(',').map(String::from).collect(),
        seed: Some(1),
        bootstrap: 50,
        ..FitOptions::default()
    };
    netgrow::fit(&sample, &fitting, &Silent).unwrap()
}

/// If each of the 16 intervals misses one time in 20, over 5 do so twice in 10,000. Twice the
/// interval is four standard errors, which any of them passes once in 1,000.
#[test]
fn a_grown_network_gives_back_its_parameters() {
    let cases: [(&str, &[f64], &[f64]); 5] = [
        ("ba --m 3", &[3.0], &[0.2]),
        ("ba --m 1.4", &[1.4], &[0.2]),
        ("entropic --m 2.5", &[2.5], &[0.2]),
        ("constrained --m 3 --capacity 20", &[3.0, 20.0], &[0.2, 10.0]),
        ("msp2 --beta 0.5 --alpha 0.26 --b 0.1", &[0.5, 0.26, 0.1], &[0.4, 0.5, 0.3]),
    ];
    let (mut missed, mut rejected) = (0, 0);
    for ((text, truth, widths), seed) in cases.into_iter().cartesian_product(0..2) {
        let sample = Sample::Values(
            Values::of_counts(crate::support::degree_counts(&grown(text, 4000, seed))).unwrap(),
        );
        let found = fit(sample, text.split(' ').next().unwrap()).result.growth.remove(0);
        rejected += usize::from(!found.fits);
        for (&(_, [low, high]), (&truth, &width)) in
            found.intervals.iter().zip_eq(truth.iter().zip(widths))
        {
            missed += usize::from(!(low..=high).contains(&truth));
            assert!(
                (truth - low.midpoint(high)).abs() <= high - low && high - low < width,
                "{text}: {:?}",
                found.intervals
            );
        }
    }
    // Over 2 of 10 true models are rejected once in 10,000.
    assert!(missed <= 5 && rejected <= 2, "{missed} {rejected}");
}

#[test]
fn the_true_model_ranks_first_and_the_others_are_rejected() {
    let network = grown("constrained --m 3 --capacity 12", 3000, 1);
    let record = fit(Sample::Network(network), "");
    let (best, others) = record.result.growth.split_first().unwrap();
    assert!(
        best.model == "constrained" && others.iter().all(|fit| !fit.fits && fit.ks > 2.0 * best.ks),
        "{}",
        record.result.summary
    );
    assert!(
        best.measures.len() == 5
            && others.iter().all(|fit| fit.measures.iter().any(|one| !one.within))
    );

    // The distance is that of the ensemble which these parameters and this seed give.
    let model =
        Model::new(&best.model, best.parameters.iter().map(|(name, value)| (name.as_str(), value)))
            .unwrap();
    let again = netgrow::ensemble(
        &model,
        &GrowthOptions { replicas: record.run.replicas.unwrap(), ..growth(3000, 0) },
        &Silent,
    )
    .unwrap()
    .result;
    assert_eq!(Distance::between(&again, &record.result.observed).ks, best.ks);

    let recipe = best.recipe.as_ref().unwrap();
    let (capacity, mean) = (recipe.parameters[1].1, record.result.observed.mean_degree);
    assert!(
        record.result.observed.ccdf_at(capacity as u64) > 0.01
            && record.result.observed.ccdf_at(capacity as u64 + 1) <= 0.01
    );
    assert!(
        (recipe.gamma.unwrap() - 1.0 - 2.0 * (capacity - mean) / (1.27 * capacity)).abs() < 1e-12
    );
    let svg = record.figure().svg();
    assert!(
        ["do not rule out constrained", "spectral radius", "power law", "KS distance"]
            .iter()
            .all(|part| svg.contains(part))
    );
}

#[test]
fn degrees_with_two_peaks_fit_nothing_and_the_report_says_so() {
    let record = fit(
        Sample::Values(Values::of_counts([(2, 500), (3, 100), (12, 300)]).unwrap()),
        "ba,constrained",
    );
    let mut table = Vec::new();
    record.write(Format::Table, &mut table).unwrap();
    assert!(
        record.result.summary.contains("none of these fits")
            && String::from_utf8(table).unwrap().contains("rank")
    );
}

#[test]
fn a_parameter_at_its_bound_is_flagged_and_degree_zero_counts() {
    let found =
        fit(Sample::Values(Values::of_counts([(0, 600), (1, 300), (2, 100)]).unwrap()), "ba")
            .result
            .growth
            .remove(0);
    assert!(found.ks >= 0.6 && !found.fits);
    let star = Network::of_edges(500, (1..500).map(|leaf| [0, leaf]).collect()).unwrap();
    assert_eq!(fit(Sample::Network(star), "ba").result.growth[0].at_bound, ["m"]);
}

#[test]
fn values_that_are_no_degrees_get_only_the_power_law() {
    let values = || Sample::Values(Values::of_counts([(1, 9), (4, 3), (900, 1)]).unwrap());
    let fits = fit(values(), "").result;
    assert!(
        fits.growth.is_empty()
            && fits.powerlaw.is_some()
            && fits.unfitted[0].1.contains("cannot be a degree")
    );
    assert!(
        netgrow::fit(
            &values(),
            &FitOptions { models: vec!["ba".into()], ..FitOptions::default() },
            &Silent
        )
        .is_err()
    );
}

#[test]
fn threads_do_not_change_a_fit() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let record =
            pool.install(|| fit(Sample::Network(grown("ba --m 2", 60, 1)), "powerlaw,ba,msp2"));
        serde_json::to_string(&record.result).unwrap()
    };
    assert_eq!(on(1), on(3));
}
