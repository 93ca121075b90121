//! A document as a piece of HTML, for the report's style sheet.

use super::diagram::{Diagram, Point, STATE_RADIUS};
use super::document::{Block, Document, spans};
use crate::markup::Xml;

pub(super) fn render(document: &Document) -> String {
    document.0.iter().map(|block| block_html(block) + "\n").collect()
}

fn prose(text: &str) -> String {
    spans(text, |words| Xml(words).to_string(), |code| format!("<code>{}</code>", Xml(code)))
}

fn each(tag: &str, items: &[String]) -> String {
    items.iter().map(|item| format!("<{tag}>{}</{tag}>", prose(item))).collect()
}

fn block_html(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("<h3>{}</h3>", prose(text)),
        Block::Paragraph(text) => format!("<p>{}</p>", prose(text)),
        Block::Listing(lines) => format!("<pre class=\"formula\">{}</pre>", Xml(lines)),
        Block::List(items) => format!("<ul>{}</ul>", each("li", items)),
        Block::Table { header, rows } => {
            let rows: String =
                rows.iter().map(|row| format!("<tr>{}</tr>\n", each("td", row))).collect();
            format!(
                "<div class=\"wide\"><table>\n<tr>{}</tr>\n{rows}</table></div>",
                each("th", header)
            )
        }
        Block::Automaton(diagram) => svg(diagram),
    }
}

fn svg(diagram: &Diagram) -> String {
    let point = |Point(x, y): Point| format!("{x:.1} {y:.1}");
    let text = |Point(x, y): Point, label: &str| {
        format!("<text x=\"{x:.1}\" y=\"{y:.1}\">{}</text>\n", Xml(label))
    };
    let circle = |Point(x, y): Point, radius: f64| {
        format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"/>")
    };
    let curves =
        diagram.curves.iter().map(|&[a, b, c]| format!("M{}Q{} {}", point(a), point(b), point(c)));
    let mut svg = format!(
        "<svg class=\"automaton\" role=\"img\" aria-label=\"The automaton\" width=\"{width:.0}\" \
         viewBox=\"0 0 {side:.0} {side:.0}\">\n<path d=\"{}\"/>\n",
        curves.collect::<String>(),
        side = diagram.side,
        width = 1.3 * diagram.side,
    );
    for state in &diagram.states {
        svg += &circle(state.centre, STATE_RADIUS);
        svg.extend(state.accepts.then(|| circle(state.centre, STATE_RADIUS - 3.0)));
        svg += &text(state.centre, &state.label);
    }
    svg.extend(diagram.labels.iter().map(|(at, label)| text(*at, label)));
    svg + "</svg>"
}
