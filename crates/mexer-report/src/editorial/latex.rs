//! An editorial as a LaTeX document, for any engine with only the base distribution.

use mexer_lang::Rules;

use super::diagram::{Diagram, Point, STATE_RADIUS};
use super::document::{Block, Document, spans};
use crate::markup::title;

const PREAMBLE: &str = include_str!("preamble.tex");

pub(super) fn render(rules: &Rules, claim: &Document, proof: &Document) -> String {
    let body = |document: &Document| {
        document.0.iter().map(|block| block_latex(block) + "\n\n").collect::<String>()
    };
    let fixed = rules
        .fixed
        .iter()
        .map(|(name, value)| format!("Here {}.\n\n", code(&format!("{name} = {value}"))));
    format!(
        "% Written by mexer {version}.\n{PREAMBLE}\\begin{{document}}\n\n\
         \\begin{{center}}\\LARGE {}\\end{{center}}\n\n\\section*{{The rules}}\n\n{}\n\n{}\
         \\section*{{The result}}\n\n{}\\section*{{Proof}}\n\n{}\\end{{document}}\n",
        words(&title(rules)),
        listing(rules.text()),
        fixed.collect::<String>(),
        body(claim),
        body(proof),
        version = env!("CARGO_PKG_VERSION"),
    )
}

/// A letter in the typewriter font, where every ASCII sign stands at its own code.
fn typed(letter: char) -> String {
    match letter {
        '\\' | '{' | '}' | '$' | '&' | '#' | '^' | '_' | '%' | '~' | '"' => {
            format!("\\symbol{{{}}}", u32::from(letter))
        }
        // The braces keep it out of ligatures and of optional arguments.
        '`' | '[' | ']' | '*' | '-' => format!("{{{letter}}}"),
        ' '..='~' => letter.into(),
        _ if letter.is_control() => " ".into(),
        _ => format!("\\letter{{{:04X}}}{{{letter}}}", u32::from(letter)),
    }
}

fn code(text: &str) -> String {
    format!("\\texttt{{\\frenchspacing {}}}", text.chars().map(typed).collect::<String>())
}

fn words(text: &str) -> String {
    let letter = |letter: char| match letter {
        // The roman font has other signs at these codes, or none.
        '\\' | '{' | '}' | '^' | '_' | '~' | '"' | '<' | '>' | '|' | '$' => {
            format!("\\texttt{{{}}}", typed(letter))
        }
        _ => typed(letter),
    };
    text.chars().map(letter).collect()
}

fn prose(text: &str) -> String {
    spans(text, words, code)
}

fn listing(text: &str) -> String {
    let line = |line: &str| {
        let line = line.replace('\t', "    ");
        let indent = "~".repeat(line.len() - line.trim_start_matches(' ').len());
        format!("\\mbox{{}}{indent}{}\\par\n", line.trim().chars().map(typed).collect::<String>())
    };
    format!(
        "\\begin{{listing}}\\frenchspacing\n{}\\end{{listing}}",
        text.trim_end().lines().map(line).collect::<String>()
    )
}

fn block_latex(block: &Block) -> String {
    let row = |cells: &Vec<String>| {
        cells.iter().map(|cell| prose(cell)).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    match block {
        Block::Heading(text) => format!("\\subsection*{{{}}}", prose(text)),
        Block::Paragraph(text) => prose(text),
        Block::Listing(lines) => listing(lines),
        Block::List(items) if items.is_empty() => String::new(),
        Block::List(items) => {
            let items: String =
                items.iter().map(|item| format!("\\item {}\n", prose(item))).collect();
            format!("\\begin{{itemize}}\n{items}\\end{{itemize}}")
        }
        Block::Table { header, rows } => format!(
            "\\begin{{center}}\\setlength{{\\tabcolsep}}{{{}pt}}\n\\begin{{tabular}}{{{}}}\n{}\\hline\n{}\\end{{tabular}}\n\\end{{center}}",
            if header.len() > 10 { 3 } else { 8 },
            "c".repeat(header.len()),
            row(header),
            rows.iter().map(row).collect::<String>()
        ),
        Block::Automaton(diagram) => picture(diagram),
    }
}

fn picture(diagram: &Diagram) -> String {
    let side = diagram.side;
    let point = |Point(x, y): Point| format!("({x:.1},{:.1})", side - y);
    let put = |at: Point, what: &str| format!("\\put{}{{{what}}}\n", point(at));
    let circle = |at: Point, radius: f64| put(at, &format!("\\circle{{{}}}", 2.0 * radius));
    let mut picture = format!(
        "\\begin{{center}}\\small\\setlength{{\\fboxsep}}{{1pt}}\n\\begin{{picture}}({side:.0},{side:.0})\n"
    );
    picture.extend(
        diagram.curves.iter().map(|curve| format!("\\qbezier{}\n", curve.map(point).concat())),
    );
    for state in &diagram.states {
        picture += &circle(state.centre, STATE_RADIUS);
        picture.extend(state.accepts.then(|| circle(state.centre, STATE_RADIUS - 3.0)));
        picture += &put(state.centre, &format!("\\makebox(0,0){{{}}}", words(&state.label)));
    }
    let label = |(at, label): &(Point, String)| {
        put(*at, &format!("\\makebox(0,0){{\\colorbox{{white}}{{{}}}}}", code(label)))
    };
    picture.extend(diagram.labels.iter().map(label));
    picture + "\\end{picture}\n\\end{center}"
}
