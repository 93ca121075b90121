//! Files as people save and type them mean the same as clean ones.

use mexer_lang::{Rules, decode};

const CLEAN: &str = "# rules\nposition x, s: text(\"ab\")\nmove for i in 1..=10\n  if i <= x and i != 3 and x >= 2: x -= 2 * i\n";

fn meaning(bytes: &[u8]) -> String {
    Rules::parse(&decode(bytes))
        .unwrap_or_else(|error| panic!("{}", error.render(false)))
        .to_string()
}

#[test]
fn every_encoding_and_layout_gives_the_same_rules() {
    let utf16 = |bytes: fn(u16) -> [u8; 2], text: String| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let wide = |c: char| match c {
        ' ' => '\u{3000}',
        '!'..='~' if !c.is_ascii_alphabetic() => char::from_u32(c as u32 + 0xFEE0).unwrap(),
        _ => c,
    };
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "  \n\n").replace("\n  if", "\n\tif"),
        CLEAN.trim_end().into(),
        format!("\u{FEFF}{CLEAN}"),
        CLEAN.lines().map(|line| format!("\t{line}\n")).collect(),
        CLEAN.chars().map(wide).collect(),
        CLEAN
            .replace("<=", "≤")
            .replace(">=", "≧")
            .replace("!=", "≠")
            .replace('*', "×")
            .replace('-', "−"),
        CLEAN
            .replace("\"ab\"", "“ab”")
            .replace("10", "1e1")
            .replace(" -=", "ー=")
            .replace(", ", "、"),
    ];
    let bytes = [
        utf16(u16::to_le_bytes, format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n"))),
        utf16(u16::to_be_bytes, format!("\u{FEFF}{CLEAN}")),
        [b"# \x90\xce\x82\xf0\x8e\xe6\x82\xe9\x83\n", CLEAN.as_bytes()].concat(),
    ];
    for variant in texts.map(String::into_bytes).iter().chain(&bytes) {
        assert_eq!(meaning(variant), meaning(CLEAN.as_bytes()));
    }
    for unmarked in [u16::to_le_bytes, u16::to_be_bytes].map(|order| utf16(order, CLEAN.into())) {
        let error = Rules::parse(&decode(&unmarked)).unwrap_err();
        assert!(error.message().contains("UTF-16 without a byte order mark"));
    }
}

#[test]
fn words_that_open_statements_are_ordinary_names_elsewhere() {
    let rules = "position move, win, len, 石\ninput cases, move, win, len, 石\nmove start: move -= win + len + 石";
    assert_eq!(
        meaning(rules.as_bytes()),
        "position move, win, len, 石\nmove start: move -= win + len + 石\n"
    );
}
