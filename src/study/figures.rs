//! A study's figures: some points' curves, and for `validate` the gap over the whole grid.

use itertools::Itertools;

use super::Studied;
use super::plan::Plan;
use super::results::Finished;
use crate::report::axes::MANY;
use crate::report::heat_map::{Side, heat_map};
use crate::report::overlay::{Curve, shown};
use crate::report::series::Description;
use crate::report::{Figure, Overlay};

#[derive(Default)]
pub(super) struct Figures {
    pub curves: Option<Overlay>,
    pub heat_map: Option<GapMap>,
}

pub(super) struct GapMap {
    title: String,
    rows: Vec<Vec<f64>>,
    sides: [Side; 2],
}

/// All valid points, or as many as there are colours, spread over the grid.
pub(super) fn shown_points(plan: &Plan) -> Vec<usize> {
    let valid = plan.valid().map(|(index, _)| index).collect_vec();
    let most = valid.len().min(if plan.command == "validate" { 6 } else { MANY.len() });
    (0..most).map(|place| valid[place * (valid.len() - 1) / (most - 1).max(1)]).collect()
}

impl Figures {
    pub fn new(plan: &Plan, finished: Vec<(usize, Finished)>, studied: &Studied) -> Self {
        let (drawn, all) = (finished.len(), plan.points.len());
        let share = if drawn < all { format!(", {drawn} of {all} points") } else { String::new() };
        let mut curves = Vec::new();
        for (result, (index, finished)) in finished.into_iter().enumerate() {
            let curve = |kind: &str, description, distribution| Curve {
                label: plan.grid.name(index) + kind,
                result,
                description,
                distribution,
            };
            match finished {
                Finished::One(one) => curves.push(curve("", Description::Continuum, *one)),
                Finished::Compared(result) => {
                    curves.push(curve("", Description::Exact, result.exact));
                    curves.extend(
                        result
                            .gap
                            .map(|gap| curve(": continuum", Description::Continuum, gap.continuum)),
                    );
                }
            }
        }
        let title = format!("{} {}{share}", plan.command, plan.model);
        Self {
            curves: (drawn > 0).then_some(Overlay { title, curves }),
            heat_map: GapMap::new(plan, studied),
        }
    }
}

impl GapMap {
    /// The longest axis goes across, and the others together go up.
    fn new(plan: &Plan, studied: &Studied) -> Option<Self> {
        let (axes, ks) = (&plan.grid.0, studied.columns.iter().rposition(|name| name == "ks")?);
        let across = (0..axes.len()).max_by_key(|&axis| axes[axis].values.len())?;
        let up = (0..axes.len())
            .filter(|&axis| axis != across && axes[axis].values.len() > 1)
            .collect_vec();
        let (mut rows, mut labels) = (Vec::new(), Vec::new());
        let by_row = (0..plan.points.len())
            .map(|point| (plan.grid.places(point), point))
            .map(|(places, point)| (up.iter().map(|&axis| places[axis]).collect_vec(), point));
        for (places, points) in &by_row.sorted().chunk_by(|(places, _)| places.clone()) {
            labels.push(
                up.iter()
                    .zip(places)
                    .map(|(&axis, place)| shown(&axes[axis].values[place]))
                    .join(", "),
            );
            rows.push(
                points
                    .map(|(_, point)| studied.rows[point][ks].as_f64().unwrap_or(f64::NAN))
                    .collect_vec(),
            );
        }
        let sides = [
            (axes[across].name.clone(), axes[across].values.iter().map(shown).collect()),
            (up.iter().map(|&axis| &axes[axis].name).join(", "), labels),
        ];
        let title = format!("{}: the continuum against exact growth", plan.model);
        rows.iter().flatten().any(|ks| !ks.is_nan()).then_some(Self { title, rows, sides })
    }

    pub fn figure(&self) -> Figure {
        heat_map(self.title.clone(), self.rows.clone(), self.sides.clone(), "KS distance")
    }
}
