//! Results as JSON. Integers are decimal strings, so that no reader rounds them.

use mexer_check::{Case, Theorem};
use mexer_guess::Advice;
use mexer_lang::{Formula, Move, Rules, Value};
use serde_json::{Map, Value as Json, json};

use mexer_solve::solve::{Answer, Findings, Strategy};

/// A value of the language.
pub fn value(of: &Value) -> Json {
    match of {
        Value::Int(n) => n.to_string().into(),
        Value::Bool(b) => (*b).into(),
        Value::Text(text) => text.to_string().into(),
        Value::List(items) => items.iter().map(value).collect(),
    }
}

fn object<'a>(names: impl Iterator<Item = &'a str>, values: &[Value]) -> Json {
    Json::Object(names.map(String::from).zip(values.iter().map(value)).collect::<Map<_, _>>())
}

/// A position with its params.
pub fn position(rules: &Rules, values: &[Value]) -> Json {
    object(rules.variables.iter().map(|variable| &*variable.name), values)
}

/// A move. Its results leave out the params, which no move changes.
pub fn played(rules: &Rules, played: &Move) -> Json {
    let rule = &rules.moves[played.rule];
    let names = || rules.position_variables().iter().map(|variable| &*variable.name);
    json!({
        "name": rule.name.as_deref(),
        "with": object(rule.choices().map(|name| &**name), &played.choice),
        "to": played.to.iter().map(|part| object(names(), &part[rules.param_count..])).collect::<Json>(),
    })
}

/// One rule with its status.
pub fn answer(answer: &Answer) -> Json {
    let text = |formula: &Option<Formula>| formula.as_ref().map(Formula::to_string);
    let defs = |formula: &Option<Formula>| formula.as_ref().map(|formula| formula.defs().to_vec());
    let mut object = json!({
        "status": answer.status.to_string(),
        "formula": text(&answer.formula),
        "defs": defs(&answer.formula).or(defs(&answer.tested_formula)).unwrap_or_default(),
    });
    let optional = json!({
        "tested_formula": text(&answer.tested_formula),
        "period": answer.period.map(|period| period.length),
        "preperiod": answer.period.map(|period| period.start),
        "automaton": answer.automaton,
        "scope": answer.scope,
        "evidence": answer.evidence,
        "reason": answer.reason,
    });
    extend(&mut object, optional);
    object
}

/// Adds the entries of `optional` that are not null.
pub fn extend(object: &mut Json, optional: Json) {
    if let (Json::Object(object), Json::Object(optional)) = (object, optional) {
        object.extend(optional.into_iter().filter(|(_, value)| !value.is_null()));
    }
}

/// All that `solve` found.
pub fn findings(rules: &Rules, findings: &Findings) -> Json {
    let fixed = rules.fixed.iter().map(|(name, fixed)| (name.to_string(), value(fixed)));
    let mut object =
        json!({"losing": answer(&findings.losing), "grundy": answer(&findings.grundy)});
    let optional = json!({
        "set": (!rules.fixed.is_empty()).then(|| fixed.collect::<Map<_, _>>()),
        "drawn": findings.drawn.as_ref().map(answer),
        "judge": findings.judge.as_ref().map(answer),
        "judge_drawn": findings.answerer.as_ref().and_then(|answerer| answerer.drawn.as_ref()).map(answer),
        "strategy": findings.strategy.as_ref().map(|found| strategy(rules, found)),
        "advice": findings.advice.as_ref().map(|found| advice(rules, found)),
    });
    extend(&mut object, optional);
    object["measure"] = json!(findings.theorem().map(Theorem::measure));
    object
}

fn strategy(rules: &Rules, strategy: &Strategy) -> Json {
    let case = |case: &Case| {
        let rule = &rules.moves[case.rule];
        let with = rule
            .choices()
            .zip(&case.choices)
            .map(|(name, value)| (name.to_string(), json!(value.to_string())));
        json!({"when": case.when.to_string(), "move": case.rule, "name": rule.name.as_deref(), "with": with.collect::<Map<_, _>>()})
    };
    json!({"status": "proved", "cases": strategy.cases.iter().map(case).collect::<Json>()})
}

fn advice(rules: &Rules, advice: &Advice) -> Json {
    let positions =
        |all: &[Vec<Value>]| all.iter().map(|values| position(rules, values)).collect::<Json>();
    let nearest = advice.nearest.as_ref().map(|nearest| {
        json!({"formula": nearest.formula.to_string(), "defs": nearest.formula.defs(), "exceptions": positions(&nearest.exceptions)})
    });
    json!({"losing": positions(&advice.smallest), "nearest": nearest, "features": advice.features, "irrelevant": advice.irrelevant})
}
