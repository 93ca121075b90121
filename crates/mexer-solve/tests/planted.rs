//! Random games with a rare move planted in them. Whatever is answered without a guess is right.

use std::time::Duration;

use fastrand::Rng;
use mexer_lang::{Budget, Fuel, Outcome, Rules, Value};
use mexer_solve::{Oracle, Run, Said};

/// A multiple of every period that amounts up to 5 can give.
const PERIOD: u64 = 2520;
/// Past this, no planted move applies and the outcomes repeat.
const SETTLED: u64 = 400_000;

struct Game {
    text: String,
    amounts: Vec<u64>,
    rare_amount: u64,
    is_rare: Box<dyn Fn(u64) -> bool>,
}

fn random_game(rng: &mut Rng) -> Game {
    let amounts: Vec<u64> = (1..=4).filter(|&amount| amount == 1 || rng.bool()).collect();
    let (at, rare_amount) = (rng.u64(50_000..300_000), rng.u64(2..=5));
    let (root, square) = (at.isqrt(), at * at);
    let (guard, is_rare): (String, Box<dyn Fn(u64) -> bool>) = match rng.u8(..4) {
        0 => (format!("n / 100 == {}", at / 100), Box::new(move |n| n / 100 == at / 100)),
        1 => (format!("isqrt(n) == {root}"), Box::new(move |n| n.isqrt() == root)),
        2 => (
            format!("n * n / {square} == 1 and n < {}", at + 50),
            Box::new(move |n| (at..at + 50).contains(&n)),
        ),
        _ => (format!("n > 0 and gcd(n, {at}) == {at} and n <= {at}"), Box::new(move |n| n == at)),
    };
    let text = format!(
        "position n\nmove for t in {amounts:?}: n -= t\nmove if {guard}: n -= {rare_amount}\ninput many: n"
    );
    Game { text, amounts, rare_amount, is_rare }
}

fn wins(game: &Game) -> Vec<bool> {
    let mut wins: Vec<bool> = Vec::new();
    for n in 0..SETTLED + PERIOD {
        let amounts = game.amounts.iter().chain((game.is_rare)(n).then_some(&game.rare_amount));
        wins.push(amounts.filter_map(|amount| n.checked_sub(*amount)).any(|to| !wins[to as usize]));
    }
    wins
}

#[test]
fn a_rare_move_never_gives_a_wrong_answer() {
    let (mut rng, mut large_answers, mut open) = (Rng::with_seed(10), 0, 0);
    for _ in 0..12 {
        let game = random_game(&mut rng);
        let (rules, wins) = (Rules::parse(&game.text).unwrap(), wins(&game));
        let heaps: Vec<u64> = (0..12).map(|i| rng.u64(..[500, SETTLED, 1 << 60][i % 3])).collect();
        let tests: Vec<_> = heaps.iter().map(|&n| vec![Value::int(n)]).collect();
        let budget = Budget::unlimited().with_memory(100 << 20);
        let run = Run {
            search: budget.limited(Fuel::millis(700)),
            ..Run::new(&budget, Duration::MAX, &|_| {})
        };
        let verdicts = Oracle::new(&rules, &[], false).judge(&tests, &run).unwrap();
        for (n, answer) in heaps.into_iter().zip(verdicts.answers) {
            let Some(answer) = answer else {
                assert!(n > 500, "{}\nn = {n}", game.text);
                open += 1;
                continue;
            };
            let like = if n < SETTLED { n } else { SETTLED + (n - SETTLED) % PERIOD };
            assert_eq!(
                answer.said == Said::Winner(Outcome::Win),
                wins[like as usize],
                "{}\nn = {n}",
                game.text
            );
            assert!(answer.certainty.is_certain());
            large_answers += usize::from(n > SETTLED);
        }
    }
    // Both ways must have been taken: a proof for some games, and no answer for others.
    assert!(large_answers > 0 && open > 0, "{large_answers} {open}");
}
