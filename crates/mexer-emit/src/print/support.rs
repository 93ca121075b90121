//! Picks the support code that a program uses.
//!
//! A library is a file of pieces. Each opens with a comment line `@ NAME TAG...`, comes after the
//! pieces that it uses, and is kept if `NAME` occurs in the program or in another kept piece.
//! A piece with tags is meant only for programs that have one of them.

use std::collections::HashSet;

struct Piece<'a> {
    name: &'a str,
    tags: Vec<&'a str>,
    text: String,
}

fn pieces(library: &str) -> Vec<Piece<'_>> {
    let mut pieces: Vec<Piece<'_>> = Vec::new();
    for line in library.lines() {
        if let Some(marker) = line.strip_prefix("// @ ").or_else(|| line.strip_prefix("# @ ")) {
            let mut words = marker.split_whitespace();
            let name = words.next().unwrap_or_default();
            pieces.push(Piece { name, tags: words.collect(), text: String::new() });
        } else if let Some(piece) = pieces.last_mut() {
            piece.text += &format!("{line}\n");
        }
    }
    pieces
}

pub fn names(library: &str) -> impl Iterator<Item = &str> {
    pieces(library).into_iter().map(|piece| piece.name)
}

/// The words of `code`, apart from those in comments or after a dot. Those in texts count, which
/// at worst keeps a piece that is not needed.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| {
        !["/// ", "// ", "# "].iter().any(|mark| line.trim_start().starts_with(mark))
    });
    let paths = lines
        .flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c)));
    paths.flat_map(|path| path.split("..")).filter_map(|path| path.split('.').next())
}

/// The pieces of `library` that `code` needs.
pub fn select(library: &str, tags: &[&str], code: &str) -> String {
    let mut wanted: HashSet<String> = words(code).map(String::from).collect();
    let mut kept = Vec::new();
    for piece in pieces(library).into_iter().rev() {
        let applies = piece.tags.is_empty() || piece.tags.iter().any(|tag| tags.contains(tag));
        if applies && wanted.contains(piece.name) {
            wanted.extend(words(&piece.text).map(String::from));
            kept.push(piece.text);
        }
    }
    kept.into_iter().rev().collect()
}
