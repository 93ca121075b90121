//! The cost that growth predicts is near the true one, and far from it on neither side of the limit.

use mexer_compact::{Estimate, Growth, Progress, compact};
use mexer_lang::{Budget, Rules};

fn measure(text: &str) -> Option<Estimate> {
    let rules = Rules::parse(text).unwrap();
    let mut growth = Growth::new(&rules, &compact(&rules).unwrap().rules)?;
    let mut steps = (0..40).map(|_| growth.step(&Budget::unlimited()).unwrap());
    match steps.find(|step| *step != Progress::Open).unwrap() {
        Progress::Done(estimate) => Some(estimate),
        _ => None,
    }
}

#[track_caller]
fn assert_near(estimate: Estimate, positions: f64) {
    assert!((positions / 5.0..positions * 5.0).contains(&estimate.positions), "{estimate:?}");
}

#[test]
fn a_square_is_predicted_from_small_inputs() {
    let ends = "position a: list
move if len(a) > 0: a = a[1..], gain a[0]
move if len(a) > 0: a = a[..len(a) - 1], gain last(a)
input n, a[n] where 1 <= n <= 3000 and all([1 <= v <= 10**9 for v in a])";
    let [fitting, large] = ["3000", "200000"].map(|n| measure(&ends.replace("3000", n)).unwrap());
    assert_near(fitting, 4.5e6);
    assert_near(large, 2e10);
    assert!(fitting.fits() && !large.fits() && !fitting.has_cycle);
    assert_eq!(measure(&ends.replace("1 <= n <= 3000", "1 <= n")), None);
}

#[test]
fn a_grid_of_numbers_is_measured() {
    let walk = "param g: list(list)\nposition r, c
move if r + 1 < len(g): r += 1, gain g[r][c]\nmove if c + 1 < len(g[0]): c += 1, gain g[r][c]
input h, w, g[h][w] where 1 <= h <= 60 and 1 <= w <= 60 and all([1 <= v <= 999 for v in flatten(g)])
start r = 0, c = 0";
    assert_near(measure(walk).unwrap(), 3600.0);
}

#[test]
fn a_small_board_is_tried_at_its_limits() {
    let dominoes = "position g: list(text(\".#\"))
first move for r in 1..len(g), c in 0..len(g[0]) if g[r][c] == \".\" and g[r - 1][c] == \".\": g[r][c] = \"#\", g[r - 1][c] = \"#\"
second move for r in 0..len(g), c in 1..len(g[0]) if g[r][c] == \".\" and g[r][c - 1] == \".\": g[r][c] = \"#\", g[r][c - 1] = \"#\"
input h, w, g[h] where 1 <= h <= 5 and 1 <= w <= 5 and all([len(row) == w for row in g])";
    let estimate = measure(dominoes).unwrap();
    assert!(estimate.fits() && estimate.positions > 1e4, "{estimate:?}");
}

#[test]
fn a_value_that_halves_has_few_states_and_one_that_falls_has_many() {
    let halves =
        "position n\nmove for d in [2, 3] if n > 0: n = n / d\ninput n where 1 <= n <= 10**18";
    let estimate = measure(halves).unwrap();
    assert!(estimate.fits() && estimate.positions < 5e3, "{estimate:?}");
    assert!(!measure(&halves.replace("n = n / d", "n -= d")).unwrap().fits());
}

#[test]
fn rare_inputs_and_early_wins_hide_no_cost() {
    let euclid = "position a, b\nmove if b > 0 for k in 1..=a / b: a -= k * b\nmove if a > 0 for k in 1..=b / a: b -= k * a
input a, b where 1 <= a <= 10**9 and 1 <= b <= 10**9";
    assert!(!measure(euclid).unwrap().fits());
    let pairs = "position a: list\nmove for j in 0..len(a), i in 0..j if a[i] == a[j]: a = remove(remove(a, j), i)
input n, a[n] where 1 <= n <= 50 and all([1 <= v <= 10**9 for v in a])";
    assert!(!measure(pairs).unwrap().fits());
}

#[test]
fn a_cycle_is_noticed() {
    let ring = "param n\nposition p\nmove for k in [2, 5]: p = (p + k) % n\nlose if p == 0\ninput n where 2 <= n <= 10**6\nstart p = 1";
    let estimate = measure(ring).unwrap();
    assert!(estimate.has_cycle && estimate.fits());
    assert_near(estimate, 1e6);
}
