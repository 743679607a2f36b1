//! A study's figures: some points' curves, and for `validate` the gap over the whole grid.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::definition::StudyCommand;
use super::folder::{CAUSES_MAP, CURVES, Folder, HEAT_MAP};
use super::grid::Grid;
use super::plan::Plan;
use super::summary::{Finished, PointResult};
use crate::report::axes::Panel;
use crate::report::heat_map::{Side, heat_map};
use crate::report::overlay::Curve;
use crate::report::series::Description;
use crate::report::text::shown;
use crate::report::{Drawable, Figure, Overlay};
use crate::{Monitor, Result};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Figures {
    pub curves: Option<Overlay>,
    heat_map: Option<GapMap>,
    causes_map: Option<GapMap>,
}

#[derive(Serialize, Deserialize)]
struct GapMap {
    title: String,
    legend: String,
    /// A point with no continuum has no distance.
    rows: Vec<Vec<Option<f64>>>,
    sides: [Side; 2],
}

/// The points of a grid as a table. Its longest axis goes across, and the others together go down.
struct Layout {
    across: Option<usize>,
    /// The other axes that vary.
    down: Vec<usize>,
    rows: Vec<Vec<usize>>,
}

impl Layout {
    fn new(grid: &Grid) -> Self {
        let length = |&axis: &usize| grid.0[axis].values.len();
        let across = (0..grid.0.len()).max_by_key(length);
        let down = (0..grid.0.len())
            .filter(|axis| Some(*axis) != across && length(axis) > 1)
            .collect_vec();
        let row_of = |&point: &usize| {
            let places = grid.places(point);
            down.iter().fold(0, |row, axis| row * length(axis) + places[*axis])
        };
        let mut rows = vec![Vec::new(); down.iter().map(length).product()];
        (0..grid.len()).for_each(|point| rows[row_of(&point)].push(point));
        Self { across, down, rows }
    }
}

/// A point's values on these axes, with their names or without.
fn label<'a>(
    grid: &Grid,
    point: usize,
    axes: impl IntoIterator<Item = &'a usize>,
    named: bool,
) -> String {
    let values = grid.labels(point);
    let name =
        |axis: usize| if named { format!("{} = ", grid.0[axis].name) } else { String::new() };
    axes.into_iter().map(|&axis| name(axis) + &shown(&values[axis])).join(", ")
}

/// The part of the layout whose curves are drawn.
pub(super) struct DrawnPoints(Layout);

impl DrawnPoints {
    const MOST_ROWS: usize = 4;
    const MOST_COLOURS: usize = 10;

    pub fn new(plan: &Plan) -> Self {
        fn spread<T: Clone>(all: &[T], most: usize) -> impl Iterator<Item = T> {
            let count = all.len().min(most);
            (0..count).map(move |place| all[place * (all.len() - 1) / (count - 1).max(1)].clone())
        }
        let mut layout = Layout::new(&plan.grid);
        layout.rows.retain(|row| row.iter().any(|&point| plan.points[point].invalid.is_none()));
        let rows = spread(&layout.rows, Self::MOST_ROWS)
            .map(|row| spread(&row, Self::MOST_COLOURS).collect())
            .collect();
        Self(Layout { rows, ..layout })
    }

    pub fn has(&self, point: usize) -> bool {
        self.0.rows.iter().any(|row| row.contains(&point))
    }
}

impl Figures {
    /// `columns` and `summary` are the table of the summary, which has the gap at every point.
    pub(super) fn new(
        plan: &Plan,
        DrawnPoints(layout): &DrawnPoints,
        finished: Vec<(usize, Finished)>,
        columns: &[String],
        summary: &[Vec<Value>],
    ) -> Self {
        let (drawn, all) = (finished.len(), plan.points.len());
        let share = if drawn < all { format!(" ({drawn} of {all} points)") } else { String::new() };
        let is_finished = |row: &&Vec<usize>| finished.iter().any(|(point, _)| row.contains(point));
        let rows = layout.rows.iter().filter(is_finished).collect_vec();
        let mut curves = Vec::new();
        for (point, finished) in finished {
            let places = rows.iter().enumerate().find_map(|(row, points)| {
                Some((row, points.iter().position(|&own| own == point)?))
            });
            let (row, colour) = places.expect("only shown points are kept");
            let curve =
                |description, distribution| Curve { colour, row, description, distribution };
            match finished.found {
                PointResult::One(one) => {
                    let is_rate =
                        plan.command == StudyCommand::Theory && one.mean_real_degree.is_none();
                    let kind =
                        Description::of(&plan.command.to_string(), is_rate.then_some("rate"));
                    curves.push(curve(kind, *one));
                }
                PointResult::Compared(result) => {
                    curves.push(curve(Description::Exact, result.exact));
                    curves
                        .extend(result.gap.map(|gap| curve(Description::Continuum, gap.continuum)));
                }
            }
        }
        let colour = |&point: &usize| label(&plan.grid, point, &layout.across, true);
        let overlay = rows.first().map(|first| Overlay {
            title: plan.title.clone() + &share,
            colours: first.iter().map(colour).collect(),
            rows: rows.iter().map(|row| label(&plan.grid, row[0], &layout.down, true)).collect(),
            curves,
            input_files: Vec::new(),
        });
        let value = |point: usize, name: &str| {
            summary[point][columns.iter().rposition(|own| own == name)?].as_f64()
        };
        let of_column = |name, legend| GapMap::new(plan, legend, |point| value(point, name));
        // Points that the first release stored have only the KS distance.
        let has_all = |point| value(point, "wasserstein").is_some() == value(point, "ks").is_some();
        let heat_map = match (0..summary.len()).all(has_all) {
            true => of_column("wasserstein", "Links a node from the continuum to exact growth"),
            false => of_column("ks", "KS distance from the continuum to exact growth"),
        };
        let ratio = |point| {
            Some(
                value(point, "trajectory_error")?
                    / value(point, "fluctuation_error").filter(|&it| it > 0.0)?,
            )
        };
        let causes_map = GapMap::new(plan, "Trajectory error over fluctuation error", ratio);
        Self { curves: overlay, heat_map, causes_map }
    }

    /// The heat map where there is one, and else the curves. A shard has neither, and gets empty axes.
    pub(super) fn main(&self, title: String) -> Figure {
        match self {
            Self { heat_map: Some(map), .. } => map.figure(),
            Self { curves: Some(curves), .. } => curves.figure(),
            _ => Figure::new(title, 1, vec![Panel::plain((0.0, 1.0), (0.0, 1.0), ["", ""])]),
        }
    }

    pub(super) fn save(&self, folder: &Folder, monitor: &dyn Monitor) -> Result<()> {
        let curves = self.curves.iter().map(|curves| (CURVES, curves.figure()));
        let maps = [(HEAT_MAP, &self.heat_map), (CAUSES_MAP, &self.causes_map)].into_iter();
        let mut all =
            curves.chain(maps.filter_map(|(name, map)| Some((name, map.as_ref()?.figure()))));
        all.try_for_each(|(name, figure)| {
            folder.write(name, monitor, |out| out.write_all(figure.svg().as_bytes()))
        })
    }
}

impl GapMap {
    fn new(plan: &Plan, legend: &str, value: impl Fn(usize) -> Option<f64>) -> Option<Self> {
        let axes = &plan.grid.0;
        let Layout { across, down, rows: points } = Layout::new(&plan.grid);
        let gap = |&point: &usize| value(point);
        let rows = points.iter().map(|row| row.iter().map(gap).collect_vec()).collect_vec();
        let sides = [
            (axes[across?].name.clone(), axes[across?].values.iter().map(shown).collect()),
            (
                down.iter().map(|&axis| &axes[axis].name).join(", "),
                points.iter().map(|row| label(&plan.grid, row[0], &down, false)).collect(),
            ),
        ];
        let (title, legend) = (plan.title.clone(), legend.into());
        rows.iter().flatten().any(Option::is_some).then_some(Self { title, legend, rows, sides })
    }

    pub fn figure(&self) -> Figure {
        heat_map(&self.title, &self.rows, self.sides.clone(), &self.legend)
    }
}
