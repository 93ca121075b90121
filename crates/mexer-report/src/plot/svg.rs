//! Writes a scene as SVG, which can stand alone or inside an HTML page.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::palette::Color;
use super::scene::{Area, Scene, Shape};
use crate::markup::Xml;
use mexer_solve::Error;

/// A map with more cells is embedded as an image, since its shapes would take megabytes.
const MOST_SHAPES: usize = 1 << 14;
/// The font size at which common fixed-width fonts fill a letter's place, and their baseline.
const FONT_SIZE: usize = 15;
const BASELINE: usize = 15;

impl Scene {
    /// The picture as an SVG element.
    pub fn svg(&self) -> Result<String, Error> {
        let Self { width, height, description, shapes } = self;
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" \
             height=\"{height}\" viewBox=\"0 0 {width} {height}\" font-size=\"{FONT_SIZE}\" \
             font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" \
             shape-rendering=\"crispEdges\">\n<title>{}</title>\n",
            Xml(description)
        );
        svg += &fill(Area { left: 0, top: 0, width: *width, height: *height }, Color::PAPER);
        for shape in shapes {
            svg += &match shape {
                Shape::Fill(area, color) => fill(*area, *color),
                Shape::Cells { area, columns, colors } if colors.len() > MOST_SHAPES => {
                    image(*area, &super::png::encode(*columns, colors)?)
                }
                Shape::Cells { area, columns, colors } => cells(*area, *columns, colors),
                Shape::Text { left, top, text, color } => {
                    format!(
                        "<text x=\"{left}\" y=\"{}\" fill=\"{color}\">{}</text>\n",
                        top + BASELINE,
                        Xml(text)
                    )
                }
            };
        }
        Ok(svg + "</svg>\n")
    }
}

fn outline(Area { left, top, width, height }: Area) -> String {
    format!("M{left} {top}h{width}v{height}h-{width}z")
}

fn path(outlines: &str, color: Color) -> String {
    format!("<path fill=\"{color}\" d=\"{outlines}\"/>\n")
}

fn fill(area: Area, color: Color) -> String {
    path(&outline(area), color)
}

/// One path for each colour, in which neighbours in a row are merged.
fn cells(area: Area, columns: usize, colors: &[Color]) -> String {
    let (width, height) = (area.width / columns, area.height / (colors.len() / columns));
    let mut paths: BTreeMap<Color, String> = BTreeMap::new();
    for (line, row) in colors.chunks(columns).enumerate() {
        let mut left = area.left;
        for run in row.chunk_by(PartialEq::eq) {
            let run_area =
                Area { left, top: area.top + line * height, width: run.len() * width, height };
            *paths.entry(run[0]).or_default() += &outline(run_area);
            left += run_area.width;
        }
    }
    paths.into_iter().map(|(color, outlines)| path(&outlines, color)).collect()
}

fn image(Area { left, top, width, height }: Area, png: &[u8]) -> String {
    format!(
        "<image x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" \
         preserveAspectRatio=\"none\" style=\"image-rendering:pixelated\" \
         href=\"data:image/png;base64,{}\"/>\n",
        BASE64_STANDARD.encode(png)
    )
}
