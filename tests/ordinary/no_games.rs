//! Files that hold no games. They must be refused, and each flag that is offered must say what it assumes.

use crate::advice::alternatives;
use crate::command::{eval, saved};
use crate::dice::Dice;
use crate::generate::{Field, Framing};
use crate::offenders::assert_none;
use crate::seeds;

/// Some columns: their names, and how to make one value.
type Columns = (Vec<String>, fn(&mut Dice) -> Field);

fn columns(dice: &mut Dice) -> Columns {
    let series = |dice: &mut Dice, stems: &[&str], most| {
        let stem = dice.pick(stems);
        (1..=dice.within(3..=most)).map(|number| format!("{stem}{number}")).collect()
    };
    let one = |dice: &mut Dice, names: &[&str]| vec![dice.pick(names).to_owned()];
    match dice.below(14) {
        0 => (series(dice, &["q", "item_", "x", "a"], 12), |dice| Field::json(dice.within(1..=5))),
        1 => (series(dice, &["q", "answer", "f"], 12), |dice| Field::json(dice.below(3))),
        2 => (series(dice, &["judge", "round_", "hole"], 9), |dice| Field::json(dice.below(9))),
        3 => (series(dice, &["flag", "has_", "bit"], 20), |dice| Field::json(dice.below(2))),
        4 => (series(dice, &["q", "choice"], 12), |dice| Field::text(dice.pick(&["A", "B"]))),
        5 => (one(dice, &["zip", "code", "price"]), |dice| Field::json(dice.within(10_000..=99_999))),
        6 => (one(dice, &["age", "points", "position"]), |dice| Field::json(dice.within(10..=88))),
        7 => (one(dice, &["year", "since"]), |dice| Field::json(dice.within(2010..=2018))),
        8 => (one(dice, &["score", "final"]), |dice| Field::text(format!("{}-{}", dice.below(3), dice.below(3)))),
        9 => (one(dice, &["rolls", "ratings"]), |dice| {
            Field::json(format!("{:?}", [(); 5].map(|()| dice.within(1..=6))))
        }),
        10 => (one(dice, &["time", "at"]), |dice| {
            Field::text(format!("2024-03-0{} 1{}:0{}", dice.within(1..=9), dice.below(9), dice.below(9)))
        }),
        11 => (series(dice, &["week", "day"], 10), |dice| Field::text(dice.pick(&["x", "", ""]))),
        12 => (vec!["top5".into(), "ranking".into()], |dice| {
            let mut classes: Vec<_> = (0..9).collect();
            Field::json(format!("{:?}", [9, 8, 7, 6, 5].map(|left| classes.swap_remove(dice.below(left)))))
        }),
        _ => (one(dice, &["name", "message"]), |dice| {
            Field::text(dice.pick(&["ann", "retry 3 of 5", "took [2, 7] ms", "ok"]))
        }),
    }
}

fn text(seed: u64) -> String {
    let dice = &mut Dice::new(seed);
    let framing = loop {
        if let framing @ (Framing::Table { .. } | Framing::JsonLines { .. } | Framing::JsonArray { .. }) =
            Framing::choose(dice)
        {
            break framing;
        }
    };
    let groups: Vec<_> = (0..dice.within(1..=4)).map(|_| columns(dice)).collect();
    let mut names: Vec<_> = groups.iter().flat_map(|(names, _)| names.clone()).collect();
    (1..names.len()).rev().for_each(|index| {
        if names[..index].contains(&names[index]) {
            names[index] = format!("{}_{}", ["more", "other", "also"][index % 3], names[index]);
        }
    });
    let names = (framing.is_json() || dice.percent(70)).then_some(&names[..]);
    let row = |dice: &mut Dice| {
        let fields: Vec<_> = groups
            .iter()
            .flat_map(|(names, value)| names.iter().map(move |_| value))
            .map(|value| value(dice))
            .collect();
        framing.write(&fields, names)
    };
    let rows: Vec<_> = (0..dice.within(40..=400)).map(|_| row(dice)).collect();
    let (opening, separator, closing) = framing.surroundings(names);
    format!("{opening}{}{closing}", rows.join(separator))
}

fn yields_totals(seed: u64) -> Option<String> {
    let text = text(seed);
    let ran = eval(&[], saved(&text));
    let is_conditional = |offer: &str| {
        alternatives(offer).is_empty()
            || ["if ", "legal with", "could start at either"].iter().any(|words| offer.contains(words))
    };
    // Years or zip codes with nothing beside or above them are spelt just as games are.
    let is_bare_digits = text.lines().all(|line| line.bytes().all(|byte| byte.is_ascii_digit()));
    let is_refused = ran.is_refusal() && ran.message().split("; or ").all(is_conditional);
    (!is_refused && !is_bare_digits).then(|| format!("seed {seed}:\n{text:.300}\n{}", ran.stderr))
}

#[test]
fn surveys_scores_and_logs_yield_no_totals() {
    assert_none(seeds::map(0..200, yields_totals));
}

#[test]
#[ignore = "takes minutes"]
fn surveys_scores_and_logs_yield_no_totals_at_length() {
    let seeds = seeds::at_length();
    let files = (seeds.end - seeds.start) / 5;
    assert_none(seeds::map(seeds.start..seeds.start + files, yields_totals));
}
