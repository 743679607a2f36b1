//! The readable form of each result.

use std::io::{self, Write};

use itertools::Itertools;

use super::columns::{align, row};
use super::series::{Series, by_size, degree_range, sample_degrees, title};
use super::sketch;
use crate::support::number::{short_whole, significant, with_error};
use crate::{
    Devices, Distribution, Gap, Graph, MeasureSpread, Record, Run, Spread, Timing, Trace,
    Validation,
};

const MOST_ROWS: usize = 16;
pub(crate) const LINE_WIDTH: usize = 92;

pub(crate) fn write_sections(
    sections: impl IntoIterator<Item = Option<String>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "{}", sections.into_iter().flatten().format("\n\n"))
}

pub(crate) fn distribution(record: &Record<Distribution>, out: &mut dyn Write) -> io::Result<()> {
    let (series, result) = (Series::of_record(record), &record.result);
    let mut facts = resolved(&record.run);
    facts.push(row!["mean degree", significant(result.mean_degree, 6)]);
    facts.extend(result.mean_real_degree.map(|mean| row!["before binning", significant(mean, 6)]));
    facts.extend(result.edges.map(|edges| row!["edges", per_replica(edges)]));
    facts.push(match (result.max_degree, result.unlisted) {
        (Some(largest), _) => row!["largest degree", per_replica(largest)],
        (None, None) => row!["largest degree", result.last_degree()],
        (None, Some(share)) => {
            let (last, share) = (result.last_degree(), significant(share, 2));
            row!["listed to degree", format!("{last}, with a share of {share} above it")]
        }
    });
    let heading = format!(
        "{}: {}\n{}",
        series.label,
        title(&record.run),
        provenance(&record.run, &record.timing)
    );
    let sections = [
        Some(heading),
        Some(rows_by_degree(result)),
        sketch::ccdfs(&[series]),
        snapshots(record),
        Some(align(facts, 2)),
        measures(result),
    ];
    write_sections(sections, out)
}

fn measures(result: &Distribution) -> Option<String> {
    let line = |one: &MeasureSpread| {
        let digits = |value: Option<f64>, digits| {
            value.map_or("-".into(), |value| significant(value, digits))
        };
        let [mean, sd, stderr] = one.values();
        row![one.key, digits(mean, 6), digits(stderr, 2), digits(sd, 3), one.replicas]
    };
    let rows = std::iter::once(row!["measure", "mean", "stderr", "sd", "defined in"])
        .chain(result.measures.iter().map(line));
    (!result.measures.is_empty()).then(|| align(rows, 1))
}

fn snapshots(record: &Record<Distribution>) -> Option<String> {
    let line = |(nodes, one): (u64, &Distribution)| {
        let [largest, edges] =
            [one.max_degree, one.edges].map(|spread| spread.map_or_default(per_replica));
        row![short_whole(nodes), significant(one.mean_degree, 5), largest, edges]
    };
    let rows = std::iter::once(row!["N", "mean degree", "largest degree", "edges"])
        .chain(by_size(record).map(line));
    (!record.result.snapshots.is_empty()).then(|| format!("  Snapshots:\n{}", align(rows, 0)))
}

pub(crate) fn graph(
    Record { run, result, timing, .. }: &Record<Graph>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let facts =
        [row!["edges", result.edge_count()], row!["nodes with no edge", result.isolated_count()]];
    write_sections(
        [format!("{}\n{}", title(run), provenance(run, timing)), align(facts, 2)].map(Some),
        out,
    )
}

pub(crate) fn rows_by_degree(result: &Distribution) -> String {
    let all = result.degree.len();
    let shown: Vec<usize> = if all <= MOST_ROWS {
        (0..all).collect()
    } else {
        let sample = sample_degrees((result.degree[0], result.last_degree()), MOST_ROWS);
        sample.into_iter().map(|degree| result.index_from(degree)).dedup().collect()
    };
    let column = |name: &str, cell: &dyn Fn(usize) -> String| -> Vec<String> {
        std::iter::once(name.into()).chain(shown.iter().map(|&index| cell(index))).collect()
    };
    let reals = |name, values: &Vec<f64>, digits| column(name, &|i| significant(values[i], digits));
    let columns = [
        Some(column("degree", &|i| result.degree[i].to_string())),
        result.count.as_ref().map(|count| column("count", &|i| count[i].to_string())),
        Some(reals("P(k)", &result.pk, 5)),
        result.pk_stderr.as_ref().map(|stderr| reals("stderr", stderr, 2)),
        Some(reals("P(K >= k)", &result.ccdf, 5)),
        result.ccdf_stderr.as_ref().map(|stderr| reals("stderr", stderr, 2)),
    ];
    let rows = (0..=shown.len()).map(|i| columns.iter().flatten().map(|c| c[i].clone()).collect());
    let mut text = align(rows, 0);
    if shown.len() < all {
        text += &format!("\n  ({} of {all} degrees; --format csv or json gives all)", shown.len());
    }
    text
}

pub(crate) fn validation(record: &Record<Validation>, out: &mut dyn Write) -> io::Result<()> {
    let (series, result) = (Series::of_validation(record), &record.result);
    let sections = [
        Some(format!("{}\n{}", title(&record.run), provenance(&record.run, &record.timing))),
        Some(ccdfs_side_by_side(&series, result)),
        sketch::ccdfs(&series),
        result.gap.as_ref().and_then(|gap| cohorts(gap, result.traced_replicas)),
        result.delta_trace.as_ref().map(delta_over_time),
        Some(align(findings(record), 2)),
        Some(textwrap::fill(&result.summary, LINE_WIDTH)),
    ];
    write_sections(sections, out)
}

fn ccdfs_side_by_side(series: &[Series], result: &Validation) -> String {
    let line = |degree: u64| {
        let (exact, stderr) = (result.exact.ccdf_at(degree), result.exact.ccdf_stderr_at(degree));
        let formula = result.gap.as_ref().map(|gap| gap.continuum.ccdf_at(degree));
        [
            ("k", Some(degree.to_string())),
            ("continuum", formula.map(|formula| significant(formula, 4))),
            ("exact", Some(significant(exact, 4))),
            ("stderr", Some(stderr.map_or("-".into(), |stderr| significant(stderr, 2)))),
            ("gap", formula.map(|formula| gap(formula, exact))),
            (
                "rate equation",
                result.rate.as_ref().map(|rate| significant(rate.ccdf_at(degree), 4)),
            ),
            (
                "your formula",
                result
                    .claim
                    .as_ref()
                    .map(|claim| significant(claim.distribution.ccdf_at(degree), 4)),
            ),
        ]
    };
    let header = line(0).into_iter().filter_map(|(name, cell)| cell.map(|_| name.into())).collect();
    let rows = sample_degrees(degree_range(series), MOST_ROWS)
        .into_iter()
        .map(|degree| line(degree).into_iter().filter_map(|(_, cell)| cell).collect());
    format!("  P(K >= k):\n{}", align(std::iter::once(header).chain(rows), 0))
}

fn gap(formula: f64, exact: f64) -> String {
    if exact == 0.0 { "-".into() } else { format!("{:+.1}%", 100.0 * (formula / exact - 1.0)) }
}

fn cohorts(result: &Gap, replicas: u64) -> Option<String> {
    let rows = result.trajectories.iter().map(|cohort| {
        let (exact, formula) = (cohort.exact.last(), cohort.continuum[cohort.continuum.len() - 1]);
        let sd = exact.sd.map_or("-".into(), |sd| significant(sd, 3));
        let mean = with_error(exact.mean, exact.stderr);
        row![
            short_whole(cohort.birth),
            cohort.size,
            significant(formula, 4),
            mean,
            sd,
            gap(formula, exact.mean)
        ]
    });
    let rows = std::iter::once(row!["born by", "nodes", "continuum", "exact mean", "sd", "gap"])
        .chain(rows);
    (!result.trajectories.is_empty()).then(|| {
        format!(
            "  Final degree of nodes born close together, in {replicas} networks:\n{}",
            align(rows, 0)
        )
    })
}

fn delta_over_time(trace: &Trace) -> String {
    let last = trace.time.len() - 1;
    let is_power_of_ten = |time: u64| 10u64.pow(time.ilog10()) == time;
    let shown = (0..=last).filter(|&i| i == last || is_power_of_ten(trace.time[i]));
    let (times, means): (Vec<_>, Vec<_>) =
        shown.map(|i| (short_whole(trace.time[i]), significant(trace.mean[i], 4))).unzip();
    let rows = [[row!["nodes"], times].concat(), [row!["delta"], means].concat()];
    format!("  Variance over mean of the exact degrees:\n{}", align(rows, 1))
}

/// `continuum 6.1, exact 6.0`, for those that have a value.
fn by_description<const N: usize>(values: [(&str, Option<String>); N]) -> String {
    values.into_iter().filter_map(|(name, value)| Some(format!("{name} {}", value?))).join(", ")
}

fn findings(record: &Record<Validation>) -> Vec<Vec<String>> {
    let result @ Validation { exact, rate, .. } = &record.result;
    let gap = result.gap.as_ref();
    let mut facts = Vec::from_iter(gap.map(|gap| {
        row![
            "KS, continuum to exact",
            format!("{} at degree {}", with_error(gap.ks, gap.ks_stderr), gap.ks_degree)
        ]
    }));
    facts.extend(
        gap.and_then(|gap| gap.ks_without_draws)
            .map(|ks| row!["KS, with one birth degree", significant(ks, 3)]),
    );
    facts.extend(result.rate_ks.map(|ks| row!["KS, rate equation to exact", significant(ks, 2)]));
    facts.extend(
        result.noise.map(|noise| row!["largest stderr of the CCDF", significant(noise, 2)]),
    );
    facts.extend(gap.map(
        |Gap { within_10_percent: widest, resolved_to: last, agreement, .. }| {
            let others = match agreement.len() - 1 {
                0 => String::new(),
                1 => ", and 1 other range".into(),
                others => format!(", and {others} other ranges"),
            };
            row!["CCDF within 10%", format!("k = {widest}{others} (resolved to k = {last})")]
        },
    ));

    let (continuum, mean) =
        (gap.map(|gap| &gap.continuum), |one: &Distribution| significant(one.mean_degree, 5));
    let real = continuum.map(|one| {
        format!(
            "{} ({} binned)",
            significant(one.mean_real_degree.unwrap_or(one.mean_degree), 5),
            mean(one)
        )
    });
    facts.push(row![
        "mean degree",
        by_description([
            ("continuum", real),
            ("exact", Some(mean(exact))),
            ("rate equation", rate.as_ref().map(mean))
        ])
    ]);
    let largest =
        continuum.map(|one| one.max_degree.map_or(one.last_degree().to_string(), per_replica));
    facts.push(row![
        "largest degree",
        by_description([("continuum", largest), ("exact", exact.max_degree.map(per_replica))])
    ]);
    facts.extend(gap.map(|gap| {
        row![
            "predicted exponent",
            gap.exponent.map_or("none".into(), |gamma| significant(gamma, 4))
        ]
    }));
    facts.extend(result.fitted_exponent.map(|fit| {
        let all =
            [("exact", Some(fit.exact)), ("continuum", fit.continuum), ("rate equation", fit.rate)];
        let found = by_description(
            all.map(|(name, alpha)| (name, alpha.map(|alpha| significant(alpha, 4)))),
        );
        let end = fit.xmax.map_or_default(|xmax| format!(" to {xmax}"));
        row![format!("exponent fitted from k = {}{end}", fit.xmin), found]
    }));
    facts.extend(resolved(&record.run));
    facts
}

/// A row for each `auto` that came to a number.
fn resolved(run: &Run) -> Vec<Vec<String>> {
    let row = |&name: &&str| {
        let suffix = if name == "birth-degree" { " for the youngest node" } else { "" };
        Some(row![format!("{name} (auto)"), significant(run.parameter(name)?, 7) + suffix])
    };
    let name = if run.model == Some("fitness") { "C" } else { "mu, in dk/d(ln t) = w(k)/mu" };
    run.auto
        .iter()
        .filter_map(row)
        .chain(run.normaliser.map(|mu| row![name, significant(mu, 7)]))
        .collect()
}

fn per_replica(spread: Spread) -> String {
    match spread.sd.filter(|&sd| sd > 0.0) {
        Some(sd) => {
            format!("{} (sd {})", with_error(spread.mean, spread.stderr), significant(sd, 2))
        }
        None => spread.mean.to_string(),
    }
}

/// What ran where, and the command that repeats it.
pub(crate) fn provenance(run: &Run, timing: &Timing) -> String {
    let seconds = |seconds: Option<f64>| significant(seconds.unwrap_or(timing.total_seconds), 2);
    let mut stages = Vec::new();
    if let (Some(device), time @ Some(_)) = (&run.device, timing.continuum_seconds) {
        stages.push(format!("continuum on {device} in {} s", seconds(time)));
    }
    if let Some(sampler) = run.sampler {
        let way = run
            .exact_device
            .as_ref()
            .map_or(format!("by {sampler}"), |device| format!("on {device}"));
        stages.push(format!("exact growth {way} in {} s", seconds(timing.growth_seconds)));
    }
    stages.push(format!("{} s in all on {}", seconds(None), threads(timing.threads)));
    format!("  {}\n  repeat with: {}", stages.join("; "), run.command_line())
}

fn threads(count: usize) -> String {
    format!("{count} thread{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn devices(devices: &Devices, out: &mut dyn Write) -> io::Result<()> {
    let mut rows = vec![row!["CPU", format!("{}, {}", devices.simd, threads(devices.threads))]];
    rows.extend(
        devices.adapters.iter().map(|one| row!["adapter", format!("{one}, {}", one.driver)]),
    );
    if devices.adapters.is_empty() {
        rows.push(row!["adapter", "none found"]);
    }
    let choice = match devices.auto_gpu_from_nodes {
        Some(nodes) => format!(
            "the first adapter from {} nodes on, and the CPU below that",
            short_whole(nodes)
        ),
        None => "the CPU, since there is no hardware GPU".into(),
    };
    rows.push(row!["auto picks", choice]);
    writeln!(out, "{}", align(rows, 2))
}
