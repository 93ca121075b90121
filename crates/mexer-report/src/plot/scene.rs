//! A picture as plain shapes. Lengths are in pixels, from the top left corner.

use super::palette::Color;

/// The size of a letter of the fixed-width font.
pub(super) const LETTER_WIDTH: usize = 9;
pub(super) const LINE_HEIGHT: usize = 20;

/// A finished picture.
pub struct Scene {
    pub(super) width: usize,
    pub(super) height: usize,
    /// What it shows, for those who cannot see it.
    pub(super) description: String,
    /// From back to front.
    pub(super) shapes: Vec<Shape>,
}

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

pub(super) enum Shape {
    Fill(Area, Color),
    /// Equal cells that fill the area, row by row from the top.
    Cells {
        area: Area,
        columns: usize,
        colors: Vec<Color>,
    },
    Text {
        left: usize,
        top: usize,
        text: String,
        color: Color,
    },
}

/// The width of a line. East Asian letters take two places.
pub(super) fn text_width(text: &str) -> usize {
    text.chars().map(|letter| if letter < '\u{2e80}' { 1 } else { 2 }).sum::<usize>() * LETTER_WIDTH
}

impl Scene {
    pub(super) fn fill(
        &mut self,
        left: usize,
        top: usize,
        width: usize,
        height: usize,
        color: Color,
    ) {
        self.shapes.push(Shape::Fill(Area { left, top, width, height }, color));
    }

    /// A thin line just outside the area. It must be drawn before what is inside.
    pub(super) fn frame(&mut self, area: Area) {
        let Area { left, top, width, height } = area;
        self.fill(left - 1, top - 1, width + 2, height + 2, Color::FRAME);
        self.fill(left, top, width, height, Color::PAPER);
    }

    pub(super) fn write(&mut self, left: usize, top: usize, text: &str) {
        self.write_in(left, top, text, Color::INK);
    }

    pub(super) fn write_in(&mut self, left: usize, top: usize, text: &str, color: Color) {
        if !text.is_empty() {
            self.shapes.push(Shape::Text { left, top, text: text.into(), color });
        }
    }

    /// Writes a line whose middle is at `centre`.
    pub(super) fn write_centred(&mut self, centre: usize, top: usize, text: &str) {
        self.write(centre.saturating_sub(text_width(text) / 2), top, text);
    }
}
