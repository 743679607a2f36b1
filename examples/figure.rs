//! How a weight's power bends the degree distribution, as a figure with error bands.
//!
//!     cargo run --release --example figure -- powers.svg

use netgrow::report::{Destination, Format, Overlay, Report};
use netgrow::{GrowthOptions, Model, Silent};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let figure = Destination::figure(std::env::args().nth(1).unwrap_or("powers.svg".into()))?;
    let growth = GrowthOptions { seed: Some(1), ..GrowthOptions::default() };
    let mut results = Vec::new();
    for power in [0.0, 0.5, 0.8, 1.0] {
        let model = Model::new("nonlinear", [("m", 2.0), ("power", power)])?;
        let mut json = Vec::new();
        netgrow::ensemble(&model, &growth, &Silent)?.write(Format::Json, &mut json)?;
        results.push(String::from_utf8(json)?);
    }
    Ok(figure.save(&Overlay::of_json(&results, &[])?, &Silent)?)
}
