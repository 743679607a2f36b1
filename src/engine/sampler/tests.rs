//! Hard cases that every sampler must pass.

use rand::SeedableRng;
use rand_pcg::Pcg64Dxsm as Stream;

use super::*;
use crate::model::DegreeWeight;

/// The weight (k + offset)^power.
#[derive(Clone, Copy)]
struct Power {
    offset: f64,
    power: i32,
}

impl Weight for Power {
    fn term(&self, degree: f64) -> Term {
        Term { factor: (degree + self.offset).powi(self.power), threshold: 0.0 }
    }
}

/// The degrees of the start nodes after each newcomer has made m links.
fn grow(
    mut sampler: impl Sampler,
    m: u32,
    start: &[u32],
    nodes: usize,
    rng: &mut Stream,
) -> Result<Vec<u32>> {
    sampler.follow(&Vec::from_iter(0..start.len() as u64));
    start.iter().for_each(|&degree| sampler.add_node(degree));
    for _ in start.len()..nodes {
        sampler.link(m as usize, rng)?;
        sampler.add_node(m);
    }
    Ok((0..start.len() as u64).map(|node| sampler.degree(node).unwrap()).collect())
}

type Grower = Box<dyn Fn(u32, &[u32], usize, &mut Stream) -> Result<Vec<u32>>>;

fn grower<S: Sampler>(make: impl Fn() -> S + 'static) -> Grower {
    Box::new(move |m, start, nodes, rng| grow(make(), m, start, nodes, rng))
}

/// Every sampler that takes any weight.
fn general<W: Weight + Clone + 'static>(weight: W) -> Vec<Grower> {
    let [a, b, c, d, e] = std::array::repeat(weight);
    vec![
        grower(move || PerNode::<_, Fenwick>::new(a.clone(), 8)),
        grower(move || PerNode::<_, WideTree>::new(b.clone(), 8)),
        grower(move || DegreeClasses::new(c.clone(), 1)),
        grower(move || Slots::new(d.clone(), NodeFactors::default(), 2)),
        grower(move || PerNode::<_, Rejection>::new(e.clone(), 8)),
    ]
}

fn linear() -> Vec<Grower> {
    let mut all = general(DegreeWeight::Linear);
    all.push(grower(|| EdgeArray::new(1, 0)));
    all
}

/// Whether an event's frequency in 100,000 trials is within 5 standard deviations of `chance`. A
/// right chance fails this 6 times in 10 million, and the tests here ask under 40 times.
fn happens_with(chance: f64, mut event: impl FnMut(&mut Stream) -> bool) -> bool {
    let mut rng = Stream::seed_from_u64(1);
    let frequency = (0..100_000).filter(|_| event(&mut rng)).count() as f64 / 1e5;
    (frequency - chance).abs() < 5.0 * (chance * (1.0 - chance) / 1e5).sqrt()
}

#[test]
fn the_chance_of_a_star_tells_the_weights_apart() {
    let star = |chance, grow: &Grower| {
        happens_with(chance, |rng| grow(1, &[1, 1], 4, rng).unwrap().contains(&3))
    };
    let plus_one = general(Power { offset: 1.0, power: 1 });
    let squared = general(Power { offset: 0.0, power: 2 });
    assert!(linear().iter().all(|grow| star(1.0 / 2.0, grow)));
    assert!(plus_one.iter().all(|grow| star(3.0 / 7.0, grow) && !star(1.0 / 2.0, grow)));
    assert!(squared.iter().all(|grow| star(2.0 / 3.0, grow)));
}

fn hub_of_a_star_gains_with(chance: f64, grow: &Grower) -> bool {
    happens_with(chance, |rng| grow(2, &[3, 1, 1, 1], 5, rng).unwrap()[0] == 4)
}

#[test]
fn targets_are_picked_one_after_another() {
    assert!(linear().iter().all(|grow| hub_of_a_star_gains_with(4.0 / 5.0, grow)));
}

/// Under a ceiling of 4.5 the hub weighs 4.5 and each leaf 3.5.
#[test]
fn a_ceiling_weighs_on_the_hub() {
    let weight = DegreeWeight::with_capacity(4.5, Some(0.0));
    let chance = 1.0 - (10.5 / 15.0) * (7.0 / 11.5);
    assert!(general(weight).iter().all(|grow| hub_of_a_star_gains_with(chance, grow)));
}

#[test]
fn too_few_targets_is_an_error_that_counts_them() {
    let weight = DegreeWeight::with_capacity(3.0, Some(0.0));
    for seed in 0..20 {
        for grow in general(weight.clone()) {
            let rng = &mut Stream::seed_from_u64(seed);
            assert!(grow(2, &[2; 3], 5, rng).is_ok());
            assert_eq!(
                grow(2, &[2; 3], 6, rng).unwrap_err().to_string(),
                "growth stopped at 5 nodes: 1 of them can be picked (weight above 0), and 2 are needed"
            );
        }
    }
    assert!(
        linear().iter().all(|grow| grow(3, &[1, 1], 3, &mut Stream::seed_from_u64(1)).is_err())
    );
}

#[test]
fn the_memory_of_classes_follows_the_distinct_degrees() {
    let (mut classes, mut rng) =
        (DegreeClasses::new(DegreeWeight::Linear, 2), Stream::seed_from_u64(1));
    (0..3).for_each(|_| classes.add_node(2));
    for _ in 3..5_000_000 {
        classes.link(2, &mut rng).unwrap();
        classes.add_node(2);
    }
    assert!(classes.bytes() < 200 * classes.degree_counts().len(), "{}", classes.bytes());
}

/// Redrawing until the targets differ would take about a billion draws a step.
#[test]
fn a_hub_does_not_stall_a_step() {
    for grow in general(Power { offset: 0.0, power: 3 }) {
        let degrees = grow(3, &[10_000, 2, 2, 2], 20_000, &mut Stream::seed_from_u64(1)).unwrap();
        assert_eq!(degrees[0], 10_000 + 19_996);
    }
}
