//! A study's figures: some points' curves, and for `validate` the gap over the whole grid.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::definition::StudyCommand;
use super::folder::{CURVES, Folder, HEAT_MAP};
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
}

#[derive(Serialize, Deserialize)]
struct GapMap {
    title: String,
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
        Self { curves: overlay, heat_map: GapMap::new(plan, columns, summary) }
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
        let mut all = curves.chain(self.heat_map.iter().map(|map| (HEAT_MAP, map.figure())));
        all.try_for_each(|(name, figure)| {
            folder.write(name, monitor, |out| out.write_all(figure.svg().as_bytes()))
        })
    }
}

impl GapMap {
    fn new(plan: &Plan, columns: &[String], summary: &[Vec<Value>]) -> Option<Self> {
        let (axes, ks) = (&plan.grid.0, columns.iter().rposition(|name| name == "ks")?);
        let Layout { across, down, rows: points } = Layout::new(&plan.grid);
        let gap = |&point: &usize| summary[point][ks].as_f64();
        let rows = points.iter().map(|row| row.iter().map(gap).collect_vec()).collect_vec();
        let sides = [
            (axes[across?].name.clone(), axes[across?].values.iter().map(shown).collect()),
            (
                down.iter().map(|&axis| &axes[axis].name).join(", "),
                points.iter().map(|row| label(&plan.grid, row[0], &down, false)).collect(),
            ),
        ];
        let title = plan.title.clone();
        rows.iter().flatten().any(Option::is_some).then_some(Self { title, rows, sides })
    }

    pub fn figure(&self) -> Figure {
        let legend = "KS distance from the continuum to exact growth";
        heat_map(&self.title, &self.rows, self.sides.clone(), legend)
    }
}
