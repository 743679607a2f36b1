//! Roots, minima, integrals, interpolation and quantiles.

use std::convert::Infallible;

use basin::root::{BrentRoot, RootError};
use basin::{CostFunction, Executor, NelderMead, SimplexProgress};

/// The root of `f` between `low` and `high`, to full precision, if its sign changes there.
pub(crate) fn root_between(f: impl Fn(f64) -> f64, low: f64, high: f64) -> Option<f64> {
    let Ok(root) = try_root_between(|x| Ok::<_, Infallible>(f(x)), low, high);
    root
}

fn try_root_between<E>(
    f: impl Fn(f64) -> Result<f64, E>,
    low: f64,
    high: f64,
) -> Result<Option<f64>, E> {
    let solver = BrentRoot::new(low, high)
        .with_absolute_position_tolerance(f64::MIN_POSITIVE)
        .with_max_iter(500);
    match solver.solve(f) {
        Ok(found) => Ok(Some(found.root())),
        Err(RootError::Evaluation(error)) => Err(error),
        Err(_) => Ok(None),
    }
}

/// The positive root of a falling function, searched outward from `guess` up to `limit`.
pub(crate) fn root_of_falling(f: impl Fn(f64) -> f64, guess: f64, limit: f64) -> Option<f64> {
    let Ok(root) = try_root_of_falling(|x| Ok::<_, Infallible>(f(x)), guess, limit);
    root
}

/// The same for a function that can fail, which ends the search.
pub(crate) fn try_root_of_falling<E>(
    f: impl Fn(f64) -> Result<f64, E>,
    guess: f64,
    limit: f64,
) -> Result<Option<f64>, E> {
    let (mut near, mut at_near) = (guess, f(guess)?);
    let upward = at_near > 0.0;
    loop {
        let far = if upward { limit.min(2.0 * near) } else { near / 2.0 };
        if far == near || far == 0.0 {
            return Ok(None);
        }
        let at_far = f(far)?;
        if (at_far > 0.0) != upward {
            // The solver starts at both ends, and `f` may be a long sum.
            let ends = [(near, at_near), (far, at_far)];
            let f = |x| ends.iter().find(|end| end.0 == x).map_or_else(|| f(x), |end| Ok(end.1));
            return try_root_between(f, near.min(far), near.max(far));
        }
        (near, at_near) = (far, at_far);
    }
}

/// Narrows a range to two neighbouring floats, of which only the second `is_past` the point sought.
pub(crate) fn bisect(mut low: f64, mut high: f64, is_past: impl Fn(f64) -> bool) -> [f64; 2] {
    while low < low.midpoint(high) && low.midpoint(high) < high {
        let middle = low.midpoint(high);
        *if is_past(middle) { &mut high } else { &mut low } = middle;
    }
    [low, high]
}

/// The positive nodes of the 8-point Gauss-Legendre rule, with their weights.
const GAUSS_LEGENDRE: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_47),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_26),
];

/// Points from `low > 0` to `high` with their weights, in panels that each span this ratio.
pub(crate) fn quadrature(low: f64, high: f64, ratio: f64) -> impl Iterator<Item = (f64, f64)> {
    let lefts = std::iter::successors(Some(low), move |left| Some(ratio * left));
    lefts
        .take_while(move |&left| left < high)
        .flat_map(move |left| gauss_legendre(left, high.min(ratio * left)))
}

/// Eight points with their weights.
pub(crate) fn gauss_legendre(left: f64, right: f64) -> impl Iterator<Item = (f64, f64)> + Clone {
    let (middle, half) = ((left + right) / 2.0, (right - left) / 2.0);
    GAUSS_LEGENDRE.into_iter().flat_map(move |(node, weight)| {
        [-node, node].map(|node| (middle + half * node, half * weight))
    })
}

/// The integral from `low > 0` to `high` of a function that is smooth in ln x, but for some corners.
/// Panels are halved around those, until that changes the integral by under `tolerance`.
pub(crate) fn integrate(f: impl Fn(f64) -> f64, [low, high]: [f64; 2], tolerance: f64) -> f64 {
    const MOST_HALVINGS: u32 = 12;
    let over =
        |left, right| gauss_legendre(left, right).map(|(x, weight)| weight * f(x)).sum::<f64>();
    let lefts = std::iter::successors(Some(low), |left| Some(2.0 * left));
    let panel = |left: f64| (left, high.min(2.0 * left), over(left, high.min(2.0 * left)), 0);
    let (mut panels, mut sum) =
        (Vec::from_iter(lefts.take_while(|&left| left < high).map(panel)), 0.0);
    while let Some((left, right, rough, halvings)) = panels.pop() {
        let middle = left.midpoint(right);
        let [first, second] = [over(left, middle), over(middle, right)];
        if (first + second - rough).abs() > tolerance && halvings < MOST_HALVINGS {
            panels.extend([
                (left, middle, first, halvings + 1),
                (middle, right, second, halvings + 1),
            ]);
        } else {
            sum += first + second;
        }
    }
    sum
}

/// The cubic through the four points nearest to `x`, of those at these ascending places.
pub(crate) fn interpolate(places: &[f64], value: impl Fn(usize) -> f64, x: f64) -> f64 {
    let end = (places.partition_point(|&place| place < x) + 2).max(4).min(places.len());
    let near = end.saturating_sub(4)..end;
    let term = |own: usize| {
        let others = near.clone().filter(|&other| other != own).map(|other| places[other]);
        let (above, below) = others.fold((1.0, 1.0), |(above, below), other| {
            (above * (x - other), below * (places[own] - other))
        });
        value(own) * above / below
    };
    near.clone().map(term).sum()
}

/// The chance that Student's t with these degrees of freedom lies beyond `t` on either side.
pub(crate) fn student_tails(t: f64, freedom: u64) -> f64 {
    // More degrees of freedom would hardly change it, and each takes a term.
    let freedom = freedom.min(1000);
    let angle = libm::atan(t.abs() / (freedom as f64).sqrt());
    let (sine, cosine, is_odd) = (libm::sin(angle), libm::cos(angle), freedom % 2 == 1);
    let (mut term, mut sum) = (if is_odd { cosine } else { 1.0 }, 0.0);
    for order in (freedom % 2 + 2..=freedom).step_by(2) {
        sum += term;
        term *= cosine * cosine * (order - 1) as f64 / order as f64;
    }
    let within =
        if is_odd { (angle + sine * sum) * std::f64::consts::FRAC_2_PI } else { sine * sum };
    (1.0 - within).max(0.0)
}

/// A local minimum and its value, to a thousandth or so, of a function that varies over about 1.
pub(crate) fn minimise(f: impl Fn(&[f64]) -> f64, start: &[f64]) -> (Vec<f64>, f64) {
    struct Cost<'a>(&'a dyn Fn(&[f64]) -> f64);
    impl CostFunction for Cost<'_> {
        type Param = Vec<f64>;
        type Output = f64;
        type Error = Infallible;
        fn cost(&self, point: &Vec<f64>) -> Result<f64, Infallible> {
            Ok(self.0(point))
        }
    }
    // A simplex can collapse on a ridge, which a second start undoes.
    let best = [0.8, -0.3].into_iter().fold(start.to_vec(), |from, step| {
        let mut simplex = vec![from; start.len() + 1];
        (0..start.len()).for_each(|axis| simplex[axis][axis] += step);
        let solver = NelderMead::new()
            .with_absolute_simplex_size_tolerance(2e-3)
            .with_absolute_simplex_cost_tolerance(1e-3);
        let Ok(found) = Executor::new(Cost(&f), solver, SimplexProgress::from_simplex(simplex))
            .max_iter(150)
            .run();
        found.param().clone()
    });
    let least = f(&best);
    (best, least)
}

/// The range of the central 95% of the values, widened to hold the estimate. Nothing if they are
/// too few to have one.
pub(crate) fn central_interval(mut values: Vec<f64>, estimate: f64) -> Option<[f64; 2]> {
    values.sort_unstable_by(f64::total_cmp);
    let outside = ((values.len() + 1) / 40).checked_sub(1)?;
    Some([values[outside].min(estimate), values[values.len() - 1 - outside].max(estimate)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_is_found_on_either_side_of_the_guess() {
        for guess in [1e-9, 1e9] {
            let root = root_of_falling(|x| 2.0 - x * x, guess, 1e12).unwrap();
            assert!((root - 2f64.sqrt()).abs() < 2e-15);
        }
    }

    #[test]
    fn a_function_of_one_sign_has_no_root() {
        assert_eq!(root_of_falling(|x| 1.0 / x, 1.0, 1e3), None);
        assert_eq!(root_of_falling(|_| -1.0, 1.0, 1e3), None);
    }

    #[test]
    fn student_s_tails_are_those_of_another_library() {
        use statrs::distribution::{ContinuousCDF, StudentsT};
        for (freedom, t) in
            itertools::iproduct!([1, 2, 3, 4, 7, 30, 31, 1000], [0.0, -0.7, 4.0, 30.0])
        {
            let truth = 2.0 * StudentsT::new(0.0, 1.0, freedom as f64).unwrap().sf(f64::abs(t));
            assert!((student_tails(t, freedom) - truth).abs() < 1e-10, "{freedom}, {t}");
        }
    }

    #[test]
    fn an_integral_spans_many_decades() {
        let integral = integrate(|x| 1.0 / x.sqrt(), [1.0, 1e12], 1e-6);
        assert!((integral / (2e6 - 2.0) - 1.0).abs() < 1e-14);
    }
}
