//! The export of automata to Walnut and Graphviz.

use mexer_automata::Numeration;
use mexer_prove::{dot, walnut};

use crate::{automaton, rules};

#[test]
fn exports_name_the_tracks_and_list_every_transition() {
    let (rules, odd) =
        (rules("position n"), automaton(Numeration::BINARY, 1, &[0, 1], &[0, 1, 0, 1]));
    let transitions = "msd_2\n\n0 0\n0 -> 0\n1 -> 1\n\n1 1\n0 -> 0\n1 -> 1\n";
    assert_eq!(walnut(&rules, &odd).unwrap(), format!("# The tracks are n.\n{transitions}"));
    let dot = dot(&rules, &odd).unwrap();
    for part in ["label=\"n in ", "1 [shape=doublecircle]", "1 -> 0 [label=\"0\"]"] {
        assert!(dot.contains(part), "{dot}");
    }
}

#[test]
fn an_ostrowski_system_comes_with_the_command_that_defines_it() {
    let all = automaton(Numeration::Quadratic(2, 1), 2, &[1], &[0; 9]);
    let text = walnut(&rules("position x, y"), &all).unwrap();
    assert!(text.contains("x, y") && text.contains("ost q2 [0 3] [2];\nmsd_q2 msd_q2\n"), "{text}");
}
