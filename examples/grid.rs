//! A grid of small jobs in two batch calls, which on a GPU share its submissions.
//!
//!     cargo run --release --example grid -- gpu 10000

use std::time::Instant;

use netgrow::{Backend, Distance, GrowthOptions, Model, Silent};

const NODES: u64 = 1000;

fn main() -> netgrow::Result<()> {
    let arguments: Vec<_> = std::env::args().collect();
    let backend = if arguments.get(1).is_some_and(|word| word == "gpu") {
        Backend::Gpu
    } else {
        Backend::Cpu
    };
    let points: u32 =
        arguments.get(2).map_or(100, |word| word.parse().expect("a number of points"));
    let capacity = |point: u32| 7.0 + 40.0 * f64::from(point) / f64::from(points);
    let model = |point| Model::new("constrained", [("m", 3.0), ("capacity", capacity(point))]);
    let models = (0..points).map(model).collect::<netgrow::Result<Vec<_>>>()?;

    let start = Instant::now();
    let jobs: Vec<_> = models.iter().map(|model| (model.clone(), NODES, backend.into())).collect();
    let continua = netgrow::continua(&jobs, &Silent)?;
    println!("continua: {:.3} s", start.elapsed().as_secs_f64());

    let start = Instant::now();
    let growth = GrowthOptions { nodes: NODES, seed: Some(1), backend, ..GrowthOptions::default() };
    let jobs: Vec<_> = models.into_iter().map(|model| (model, growth.clone())).collect();
    let ensembles = netgrow::ensembles(&jobs, &Silent)?;
    println!("ensembles: {:.3} s", start.elapsed().as_secs_f64());

    for (point, (continuum, exact)) in
        (0..).zip(continua.into_iter().zip(ensembles)).step_by(points.div_ceil(10).max(1) as usize)
    {
        let gap = Distance::between(&continuum?.result, &exact?.result);
        println!("at capacity {:.1}, the KS distance is {:.3}", capacity(point), gap.ks);
    }
    Ok(())
}
