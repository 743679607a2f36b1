//! A study's figures: some points' curves, and for `validate` the gap over the whole grid.

use itertools::Itertools;

use super::StudyOutcome;
use super::grid::Grid;
use super::plan::Plan;
use super::summary::{Finished, Found};
use crate::report::heat_map::{Side, heat_map};
use crate::report::overlay::Curve;
use crate::report::series::Description;
use crate::report::text::shown;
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

/// The points of a grid as a table. Its longest axis goes across, and the others together go down.
struct Sheet {
    across: Option<usize>,
    /// The other axes that vary.
    down: Vec<usize>,
    rows: Vec<Vec<usize>>,
}

impl Sheet {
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

/// The part of the sheet whose curves are drawn.
pub(super) struct Shown(Sheet);

impl Shown {
    const MOST_ROWS: usize = 4;
    const MOST_COLOURS: usize = 10;

    pub fn new(plan: &Plan) -> Self {
        fn spread<T: Clone>(all: &[T], most: usize) -> impl Iterator<Item = T> {
            let count = all.len().min(most);
            (0..count).map(move |place| all[place * (all.len() - 1) / (count - 1).max(1)].clone())
        }
        let mut sheet = Sheet::new(&plan.grid);
        sheet.rows.retain(|row| row.iter().any(|&point| plan.points[point].invalid.is_none()));
        let rows = spread(&sheet.rows, Self::MOST_ROWS)
            .map(|row| spread(&row, Self::MOST_COLOURS).collect())
            .collect();
        Self(Sheet { rows, ..sheet })
    }

    pub fn has(&self, point: usize) -> bool {
        self.0.rows.iter().any(|row| row.contains(&point))
    }
}

impl Figures {
    pub fn new(
        plan: &Plan,
        Shown(sheet): &Shown,
        finished: Vec<(usize, Finished)>,
        studied: &StudyOutcome,
    ) -> Self {
        let (drawn, all) = (finished.len(), plan.points.len());
        let share = if drawn < all { format!(" ({drawn} of {all} points)") } else { String::new() };
        let rows = sheet
            .rows
            .iter()
            .filter(|row| finished.iter().any(|(point, _)| row.contains(point)))
            .collect_vec();
        let mut curves = Vec::new();
        for (point, finished) in finished {
            let places = rows.iter().enumerate().find_map(|(row, points)| {
                Some((row, points.iter().position(|&own| own == point)?))
            });
            let (row, colour) = places.expect("only shown points are kept");
            let curve =
                |description, distribution| Curve { colour, row, description, distribution };
            match finished.found {
                Found::One(one) => {
                    let is_rate = plan.command == "theory" && one.mean_real_degree.is_none();
                    curves.push(curve(
                        Description::of(&plan.command, is_rate.then_some("rate")),
                        *one,
                    ));
                }
                Found::Compared(result) => {
                    curves.push(curve(Description::Exact, result.exact));
                    curves
                        .extend(result.gap.map(|gap| curve(Description::Continuum, gap.continuum)));
                }
            }
        }
        let overlay = rows.first().map(|first| Overlay {
            title: plan.title.clone() + &share,
            colours: first
                .iter()
                .map(|&point| label(&plan.grid, point, &sheet.across, true))
                .collect(),
            rows: rows.iter().map(|row| label(&plan.grid, row[0], &sheet.down, true)).collect(),
            curves,
            input_files: Vec::new(),
        });
        Self { curves: overlay, heat_map: GapMap::new(plan, studied) }
    }
}

impl GapMap {
    fn new(plan: &Plan, studied: &StudyOutcome) -> Option<Self> {
        let (axes, ks) = (&plan.grid.0, studied.columns.iter().rposition(|name| name == "ks")?);
        let Sheet { across, down, rows: points } = Sheet::new(&plan.grid);
        let gap = |&point: &usize| studied.rows[point][ks].as_f64().unwrap_or(f64::NAN);
        let rows = points.iter().map(|row| row.iter().map(gap).collect_vec()).collect_vec();
        let sides = [
            (axes[across?].name.clone(), axes[across?].values.iter().map(shown).collect()),
            (
                down.iter().map(|&axis| &axes[axis].name).join(", "),
                points.iter().map(|row| label(&plan.grid, row[0], &down, false)).collect(),
            ),
        ];
        let title = plan.title.clone();
        rows.iter().flatten().any(|ks| !ks.is_nan()).then_some(Self { title, rows, sides })
    }

    pub fn figure(&self) -> Figure {
        heat_map(
            self.title.clone(),
            self.rows.clone(),
            self.sides.clone(),
            "KS distance from the continuum to exact growth",
        )
    }
}
