//! Automata in the formats of Walnut and Graphviz.

use std::collections::BTreeMap;

use mexer_automata::{Automaton, Numeration};
use mexer_lang::Rules;

/// An automaton over the variables of a game, in Walnut's file format. Comments name the tracks, and
/// give any command that must be run first. `None` past [`Automaton::MAX_TABLE`] transitions.
pub fn walnut(rules: &Rules, automaton: &Automaton) -> Option<String> {
    let letters = automaton.letters()?;
    let mut text = format!("# The tracks are {}.\n", tracks(rules));
    let system = match automaton.numeration() {
        Numeration::Base(k) => format!("msd_{k}"),
        Numeration::Zeckendorf | Numeration::Quadratic(1, 1) => "msd_fib".to_owned(),
        Numeration::Tribonacci => "msd_trib".to_owned(),
        // The places 1, a + 1, ... are the denominators of the convergents of [0; a + 1, a, a, ...].
        Numeration::Quadratic(a, 1) => {
            text += &format!("# First define the numeration:\n# ost q{a} [0 {}] [{a}];\n", a + 1);
            format!("msd_q{a}")
        }
        numeration @ Numeration::Quadratic(a, _) => {
            text += &format!("# Walnut has no arithmetic for these digits: {numeration}.\n");
            format!("{{{}}}", spell(&Vec::from_iter(0..=a), ","))
        }
    };
    text += &(vec![system; automaton.tracks()].join(" ") + "\n");
    for state in 0..automaton.states() {
        text += &format!("\n{state} {}\n", automaton.output(state));
        for letter in &letters {
            text += &format!("{} -> {}\n", spell(letter, " "), automaton.step(state, letter));
        }
    }
    Some(text)
}

/// The same as a Graphviz graph; `None` past [`Automaton::MAX_TABLE`] transitions.
///
/// A predicate's accepting states are drawn doubled, and its dead state is left out. Other automata
/// are labelled `state/output`.
pub fn dot(rules: &Rules, automaton: &Automaton) -> Option<String> {
    let letters = automaton.letters()?;
    let is_predicate = automaton.outputs().iter().all(|&output| output <= 1);
    let is_dead = |state: usize| {
        let stays = letters.iter().all(|letter| automaton.step(state, letter) == state);
        is_predicate && state > 0 && automaton.output(state) == 0 && stays
    };
    let dead = (0..automaton.states()).find(|&state| is_dead(state));
    let mut text = format!(
        "digraph {{\n  label=\"{} in {}, most significant digit first\";\n",
        tracks(rules),
        automaton.numeration()
    );
    text += "  rankdir=LR;\n  node [shape=circle];\n  start [shape=point];\n  start -> 0;\n";
    for state in (0..automaton.states()).filter(|&state| Some(state) != dead) {
        text += &match automaton.output(state) {
            output if !is_predicate => format!("  {state} [label=\"{state}/{output}\"];\n"),
            0 => format!("  {state};\n"),
            _ => format!("  {state} [shape=doublecircle];\n"),
        };
        let mut labels: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for letter in &letters {
            labels.entry(automaton.step(state, letter)).or_default().push(spell(letter, ","));
        }
        for (target, label) in labels.iter().filter(|(target, _)| Some(**target) != dead) {
            text += &format!("  {state} -> {target} [label=\"{}\"];\n", label.join("\\n"));
        }
    }
    Some(text + "}\n")
}

/// A name holds no quote, backslash or line break, so it is safe in both formats.
fn tracks(rules: &Rules) -> String {
    rules.variables.iter().map(|variable| &*variable.name).collect::<Vec<_>>().join(", ")
}

fn spell(digits: &[u8], separator: &str) -> String {
    digits.iter().map(u8::to_string).collect::<Vec<_>>().join(separator)
}
