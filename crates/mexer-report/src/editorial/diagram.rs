//! Lays out a small automaton on a circle, where no arrow has to cross a state.
//!
//! Lengths are in points, from the top left corner.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use mexer_automata::Automaton;

pub(super) const STATE_RADIUS: f64 = 13.0;
const LOOP_LENGTH: f64 = 26.0;
const MARGIN: f64 = 64.0;
const MOST_STATES: usize = 16;
const MOST_ARROWS: usize = 36;
/// The most digits on one arrow.
const LONGEST_LABEL: usize = 12;
/// The most transitions that are looked at.
const MOST_TRANSITIONS: usize = 1 << 12;

#[derive(Clone, Copy)]
pub(super) struct Point(pub f64, pub f64);

impl Point {
    fn step(self, angle: f64, length: f64) -> Self {
        Self(self.0 + length * angle.cos(), self.1 + length * angle.sin())
    }

    fn angle_to(self, other: Self) -> f64 {
        (other.1 - self.1).atan2(other.0 - self.0)
    }

    fn towards(self, other: Self, share: f64) -> Self {
        Self(self.0 + share * (other.0 - self.0), self.1 + share * (other.1 - self.1))
    }
}

pub(super) struct State {
    pub centre: Point,
    pub label: String,
    pub accepts: bool,
}

pub(super) struct Diagram {
    pub side: f64,
    pub states: Vec<State>,
    /// Quadratic Bézier curves: the arrows and their heads.
    pub curves: Vec<[Point; 3]>,
    /// Centred at their points.
    pub labels: Vec<(Point, String)>,
    is_predicate: bool,
}

/// For each state from which an output other than 0 can be reached, its letters by their target.
/// State 0 is always there.
pub(super) fn arrows(
    automaton: &Automaton,
) -> Option<BTreeMap<usize, BTreeMap<usize, Vec<String>>>> {
    let (radix, tracks) = (automaton.numeration().radix(), automaton.tracks() as u32);
    let letters = radix
        .checked_pow(tracks)
        .filter(|&n| n.saturating_mul(automaton.states()) <= MOST_TRANSITIONS)?;
    let table = automaton.table()?;
    let targets =
        |state: usize| table[state * letters..][..letters].iter().map(|&target| target as usize);
    let is_dead = |state: usize| {
        state > 0 && automaton.output(state) == 0 && targets(state).all(|to| to == state)
    };
    let spell = |letter: usize| {
        let digits = (0..tracks).rev().map(|track| (letter / radix.pow(track) % radix).to_string());
        digits.collect::<Vec<_>>().join(if radix > 10 { "," } else { "" })
    };
    let of_state = |state: usize| {
        let mut arrows: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for (letter, target) in targets(state).enumerate().filter(|&(_, target)| !is_dead(target)) {
            arrows.entry(target).or_default().push(spell(letter));
        }
        (state, arrows)
    };
    Some((0..automaton.states()).filter(|&state| !is_dead(state)).map(of_state).collect())
}

impl Diagram {
    /// `None` if the drawing would be too crowded to read.
    pub fn of(automaton: &Automaton) -> Option<Self> {
        let arrows = arrows(automaton).filter(|arrows| arrows.len() <= MOST_STATES)?;
        let labels = || arrows.values().flat_map(BTreeMap::values);
        if labels().count() > MOST_ARROWS
            || labels().any(|letters| letters.concat().len() > LONGEST_LABEL)
        {
            return None;
        }
        // In depth-first order, most arrows join neighbours.
        let (mut order, mut pending) = (Vec::new(), vec![0]);
        while let Some(state) = pending.pop() {
            if !order.contains(&state) {
                order.push(state);
                pending.extend(arrows[&state].keys().rev());
            }
        }
        let radius = (20.0 * order.len() as f64).clamp(50.0, 165.0);
        let middle = Point(radius + MARGIN, radius + MARGIN);
        let angle = |state: usize| {
            PI + TAU * order.iter().position(|&s| s == state).unwrap_or(0) as f64
                / order.len() as f64
        };
        let centre = |state: usize| middle.step(angle(state), radius);
        let is_predicate = automaton.outputs().iter().all(|&output| output <= 1);
        let mut diagram = Self {
            side: 2.0 * middle.0,
            states: Vec::new(),
            curves: Vec::new(),
            labels: Vec::new(),
            is_predicate,
        };
        for &state in &order {
            let output = automaton.output(state);
            let label = if is_predicate { state.to_string() } else { format!("{state}/{output}") };
            diagram.states.push(State {
                centre: centre(state),
                label,
                accepts: is_predicate && output == 1,
            });
            for (&target, letters) in &arrows[&state] {
                match target == state {
                    true => diagram.self_loop(centre(state), angle(state), letters.join(" ")),
                    false => diagram.arrow(centre(state), centre(target), letters.join(" ")),
                }
            }
        }
        Some(diagram)
    }

    /// How to read it.
    pub fn legend(&self) -> &'static str {
        match self.is_predicate {
            true => {
                "It accepts if it ends in a double circle, and rejects if there is no arrow for the next digits."
            }
            false => {
                "Each circle shows state/output. If there is no arrow for the next digits, the output is 0."
            }
        }
    }

    /// Bends to its left, so that the arrow back takes another way.
    fn arrow(&mut self, from: Point, to: Point, label: String) {
        let left = from.angle_to(to) - PI / 2.0;
        let control = from.towards(to, 0.5).step(left, 16.0);
        let [start, end] =
            [from, to].map(|centre| centre.step(centre.angle_to(control), STATE_RADIUS));
        self.curves.push([start, control, end]);
        self.head(control, end);
        // Long arrows cross near their middles, so the label stands nearer to the start.
        let on_curve = start.towards(control, 0.36).towards(control.towards(end, 0.36), 0.36);
        self.labels.push((on_curve, label));
    }

    fn self_loop(&mut self, centre: Point, outward: f64, label: String) {
        let tip = centre.step(outward, STATE_RADIUS + LOOP_LENGTH);
        let [start, end] = [-0.45, 0.45].map(|turn| centre.step(outward + turn, STATE_RADIUS));
        let [there, back] = [-PI / 2.0, PI / 2.0].map(|turn| tip.step(outward + turn, 16.0));
        self.curves.extend([[start, there, tip], [tip, back, end]]);
        self.head(back, end);
        self.labels.push((tip, label));
    }

    fn head(&mut self, from: Point, tip: Point) {
        for turn in [-0.4, 0.4] {
            let end = tip.step(tip.angle_to(from) + turn, 7.0);
            self.curves.push([tip, tip.towards(end, 0.5), end]);
        }
    }
}
