//! Runs criterion, keeps the times that it takes, and holds their ratios against goals.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};
use rayon::{ThreadPool, ThreadPoolBuilder};

pub struct Scoreboard {
    criterion: Criterion,
    rows: Vec<String>,
}

pub enum Goal {
    AtLeast(f64),
    AtMost(f64),
    None,
}

pub fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

impl Scoreboard {
    pub fn new() -> Self {
        let criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_millis(500))
            .measurement_time(Duration::from_secs(3))
            .configure_from_args();
        Self { criterion, rows: Vec::new() }
    }

    /// The median nanoseconds for each of the `units` that one call of `work` does, unless the
    /// command line filters it out.
    pub fn time<T>(
        &mut self,
        group: &str,
        name: &str,
        units: u64,
        mut work: impl FnMut() -> T,
    ) -> Option<f64> {
        let mut samples = Vec::new();
        let mut group = self.criterion.benchmark_group(group);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(units));
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|calls| {
                let start = Instant::now();
                (0..calls).for_each(|_| drop(black_box(work())));
                let elapsed = start.elapsed();
                samples.push(elapsed.as_secs_f64() * 1e9 / (calls * units) as f64);
                elapsed
            });
        });
        samples.sort_by(f64::total_cmp);
        samples.get(samples.len() / 2).copied()
    }

    /// Adds a row for the ratio of two times.
    pub fn compare(&mut self, name: &str, first: Option<f64>, second: Option<f64>, goal: Goal) {
        let Some((first, second)) = first.zip(second) else { return };
        let ratio = first / second;
        let verdict = |met| if met { "met" } else { "MISSED" };
        let (goal, verdict) = match goal {
            Goal::AtLeast(bound) => (format!(">= {bound}"), verdict(ratio >= bound)),
            Goal::AtMost(bound) => (format!("<= {bound}"), verdict(ratio <= bound)),
            Goal::None => (String::new(), ""),
        };
        self.rows.push(format!(
            "{name:<80} {first:>8.3} {second:>8.3} {ratio:>6.2} {goal:>7}  {verdict}"
        ));
    }

    pub fn print(self) {
        self.criterion.final_summary();
        println!("\n{:<80} {:>8} {:>8} {:>6} {:>7}", "first / second", "ns", "ns", "ratio", "goal");
        self.rows.iter().for_each(|row| println!("{row}"));
    }
}
