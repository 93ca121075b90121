//! Draws a scene pixel by pixel, with a font that is built in.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, RasterizedChar, get_raster};

use super::palette::Color;
use super::scene::{Area, Scene, Shape, text_width};
use mexer_solve::Error;

const MOST_PIXELS: usize = 80_000_000;

struct Canvas {
    width: usize,
    pixels: Vec<Color>,
}

fn glyph(letter: char) -> Option<RasterizedChar> {
    get_raster(letter, FontWeight::Regular, RasterHeight::Size20)
}

impl Scene {
    /// The picture as a PNG file.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        if self.width.saturating_mul(self.height) > MOST_PIXELS {
            let message = format!("this picture is past the limit of {MOST_PIXELS} pixels");
            return Err(Error::invalid(message).hint("ask for a smaller `--size` or `--length`"));
        }
        let mut canvas =
            Canvas { width: self.width, pixels: vec![Color::PAPER; self.width * self.height] };
        for shape in &self.shapes {
            match shape {
                Shape::Fill(area, color) => canvas.paint(*area, |_, _, _| *color),
                Shape::Cells { area, columns, colors } => {
                    let (width, height) =
                        (area.width / columns, area.height / (colors.len() / columns));
                    canvas.paint(*area, |x, y, _| colors[y / height * columns + x / width]);
                }
                Shape::Text { left, top, text, color } => canvas.write(*left, *top, text, *color),
            }
        }
        encode(self.width, &canvas.pixels)
    }

    /// Whether some label has letters that a PNG shows as `?`.
    pub fn needs_more_letters(&self) -> bool {
        let lacks = |text: &str| text.chars().any(|letter| glyph(letter).is_none());
        self.shapes.iter().any(|shape| matches!(shape, Shape::Text { text, .. } if lacks(text)))
    }
}

impl Canvas {
    /// Sets each pixel from its place in the area and its old colour. What sticks out is cut off.
    fn paint(&mut self, area: Area, color: impl Fn(usize, usize, Color) -> Color) {
        for (y, row) in
            self.pixels.chunks_mut(self.width).skip(area.top).take(area.height).enumerate()
        {
            for (x, pixel) in row.iter_mut().skip(area.left).take(area.width).enumerate() {
                *pixel = color(x, y, *pixel);
            }
        }
    }

    fn write(&mut self, mut left: usize, top: usize, text: &str, color: Color) {
        for letter in text.chars() {
            if let Some(glyph) = glyph(letter).or_else(|| glyph('?')) {
                let area = Area { left, top, width: glyph.width(), height: glyph.height() };
                self.paint(area, |x, y, old| {
                    old.mix(color, glyph.pixel(x, y).unwrap_or(0).into(), 255)
                });
            }
            left += text_width(letter.encode_utf8(&mut [0; 4]));
        }
    }
}

/// A PNG file of these pixels, given row by row.
pub(super) fn encode(width: usize, pixels: &[Color]) -> Result<Vec<u8>, Error> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let bytes: Vec<u8> = pixels.iter().flat_map(|color| color.0).collect();
    // The mark lets a later run tell this picture from one of the user's own.
    let marked = encoder.add_text_chunk("Software".into(), "mexer".into());
    let written = marked.and_then(|()| encoder.write_header()).and_then(|mut writer| {
        writer.write_image_data(&bytes)?;
        writer.finish()
    });
    written.map_err(|error| Error::invalid(format!("cannot encode the picture: {error}")))?;
    Ok(file)
}
