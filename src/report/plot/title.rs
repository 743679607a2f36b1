//! A figure's title, which is never cut off at the edges.

use kuva::render::render::{Primitive, Scene, TextAnchor};

use crate::report::text::printable;

const LARGEST_SIZE: f64 = 17.0;
const SMALLEST_SIZE: f64 = 11.0;
/// A little over the mean width of a character in the figures' font, as a share of the font's size.
const CHARACTER_WIDTH: f64 = 0.62;
const LINE_HEIGHT: f64 = 1.3;
const MARGIN: f64 = 8.0;

/// Makes room above the scene, and puts the title there. The plotting library would draw it on one
/// line at one size. Here a long title is set smaller, and a very long one on several lines.
pub(super) fn add_title(scene: &mut Scene, title: &str) {
    if title.is_empty() {
        return;
    }
    let (title, room) = (printable(title), (scene.width - 2.0 * MARGIN) / CHARACTER_WIDTH);
    let size = (room / title.chars().count() as f64).floor().clamp(SMALLEST_SIZE, LARGEST_SIZE);
    let lines = textwrap::wrap(&title, (room / size) as usize);
    let height = (MARGIN + lines.len() as f64 * LINE_HEIGHT * size).ceil();

    let transform = Some(format!("translate(0,{height})"));
    scene.elements.insert(0, Primitive::GroupStart { transform, title: None, extra_attrs: None });
    scene.add(Primitive::GroupEnd);
    scene.height += height;
    for (number, line) in lines.into_iter().enumerate() {
        scene.add(Primitive::Text {
            x: scene.width / 2.0,
            y: MARGIN + size * (1.0 + number as f64 * LINE_HEIGHT),
            content: line.into(),
            size: size as u32,
            anchor: TextAnchor::Middle,
            rotate: None,
            bold: false,
            color: None,
        });
    }
}
