//! The grid of a study: its axes, and the values at each of its points.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::report::text::shown;
use crate::support::number::out_of_range;
use crate::{Error, Result};

/// The last axis varies fastest.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Grid(pub Vec<Axis>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Axis {
    /// The name as the user typed it.
    pub name: String,
    /// Whether it is a constant of a formula, and not an option.
    pub constant: bool,
    pub values: Vec<Value>,
}

impl Axis {
    /// The header of the axis's column. It is changed if another column has that name.
    pub fn column(&self, taken: &[String]) -> String {
        match (taken.contains(&self.name), self.constant) {
            (false, _) => self.name.clone(),
            (true, true) => format!("set.{}", self.name),
            (true, false) => self.name.replace('_', "-"),
        }
    }
}

impl Grid {
    pub fn len(&self) -> usize {
        self.0.iter().fold(1, |points, axis| points.saturating_mul(axis.values.len()))
    }

    pub fn has_axis(&self, name: &str) -> bool {
        self.0.iter().any(|axis| axis.name == name)
    }

    /// A point's index along each axis.
    pub fn places(&self, mut point: usize) -> Vec<usize> {
        let mut places = vec![0; self.0.len()];
        for (place, axis) in places.iter_mut().zip(&self.0).rev() {
            (*place, point) = (point % axis.values.len(), point / axis.values.len());
        }
        places
    }

    pub fn labels(&self, point: usize) -> Vec<Value> {
        let places = std::iter::zip(&self.0, self.places(point));
        places.map(|(axis, place)| axis.values[place].clone()).collect()
    }

    /// Names a point by the axes that vary, as in `m = 3, capacity = 20`.
    pub fn name(&self, point: usize) -> String {
        let varied = std::iter::zip(&self.0, self.labels(point))
            .filter(|(axis, _)| axis.values.len() > 1 || self.len() == 1);
        let name =
            varied.map(|(axis, value)| format!("{} = {}", axis.name, shown(&value))).join(", ");
        if name.is_empty() { "the only point".into() } else { name }
    }
}

/// A value of a study file as the text of an option.
pub(super) fn text(name: &str, value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(out_of_range(name, "a finite number or text", &value.to_string())),
    }
}

/// A whole number becomes an integer, so that 1e4 and 10000 are the same value.
pub(super) fn number(real: f64) -> Value {
    serde_json::json!(crate::Value::Number(real))
}

/// Reads the table `[grid]` of a study file.
pub(super) fn axes(grid: Map<String, Value>) -> Result<Grid> {
    let entries = grid.into_iter().flat_map(|(name, values)| match values {
        Value::Object(constants) if name == "set" => {
            constants.into_iter().map(|(name, values)| (name, true, values)).collect()
        }
        values => vec![(name, false, values)],
    });
    let axis = |(name, constant, values): (String, bool, Value)| {
        let values = if let Value::Array(values) = values { values } else { vec![values] };
        values.iter().try_for_each(|value| text(&name, value).map(drop))?;
        let plain = |value: Value| value.as_f64().filter(|_| value.is_f64()).map_or(value, number);
        let values = values.into_iter().map(plain).collect_vec();
        match values.iter().duplicates().next() {
            _ if values.is_empty() => {
                Err(Error::Parameter(format!("the grid has no values for {name}")))
            }
            Some(value) => Err(Error::Parameter(format!("the grid has {name} = {value} twice"))),
            None => Ok(Axis { name, constant, values }),
        }
    };
    entries.map(axis).try_collect().map(Grid)
}
