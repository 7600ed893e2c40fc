//! A review's figures, unrounded, for programs and spreadsheets.

use headroom_analysis::export::as_text;
use headroom_scheduler::Millis;
use serde_json::{Map, Value, json};

use crate::{Measure, Review, Row, Scope};

/// For each scope and measure, a line of means, and then a line for each seed.
pub fn csv(review: &Review) -> String {
    let mut out = csv::Writer::from_writer(Vec::new());
    let mut write = |cells: [&str; 9]| out.write_record(cells).expect("memory takes any record");
    write(["scope", "name", "measure", "seed", "a", "b", "difference", "low", "high"]);
    for scope in review.scopes() {
        let name = if scope == Scope::Cluster { "".into() } else { as_text(scope.name()) };
        for Row { metric, paired, seeds, .. } in review.rows_of(&scope, Measure::ALL) {
            let means = ("mean".to_owned(), [paired.a, paired.b, paired.difference.mean], paired.difference.interval);
            let seeds = seeds.iter().filter_map(|&(seed, [a, b])| Some((seed?.to_string(), [a, b, b - a], None)));
            for (seed, figures, interval) in [means].into_iter().chain(seeds) {
                let [a, b, difference] = figures.map(|figure| figure.to_string());
                let [low, high] = interval.map(|ends| ends.map(|end| end.to_string())).unwrap_or_default();
                write([scope.kind(), &name, metric.measure.key(), &seed, &a, &b, &difference, &low, &high]);
            }
        }
    }
    String::from_utf8(out.into_inner().expect("memory takes any record")).expect("every cell is text")
}

/// `first_difference` is that of the sides as written.
pub fn json(review: &Review, first_difference: Option<Millis>) -> Value {
    let measures = |scope: &Scope| {
        let rows = review.rows_of(scope, Measure::ALL).into_iter().map(|Row { metric, paired, judgement, .. }| {
            let figures = json!({
                "a": paired.a,
                "b": paired.b,
                "difference": paired.difference.mean,
                "interval": paired.difference.interval,
                "judgement": judgement,
            });
            (metric.measure.key().to_owned(), figures)
        });
        Value::Object(rows.collect())
    };
    let scopes = review.scopes();
    let by = |kind: &str| -> Map<_, _> {
        scopes.iter().filter(|it| it.kind() == kind).map(|scope| (scope.name().into(), measures(scope))).collect()
    };
    let settings = review.differences.iter().map(|it| json!({ "key": it.key, "a": it.values[0], "b": it.values[1] }));
    let worse = review.worse_apps().map(|row| {
        json!({ "name": row.metric.scope.name(), "worst-seed": row.worst_seeds().first().and_then(|&(seed, _)| seed) })
    });
    json!({
        "a": review.plan.sides[0].name,
        "b": review.plan.sides[1].name,
        "seeds": review.plan.seeds,
        "verdict": review.verdict().to_string(),
        "caveats": review.caveats().iter().map(ToString::to_string).collect::<Vec<_>>(),
        "differences": settings.collect::<Vec<_>>(),
        "first-difference": first_difference.map(|at| json!({ "t": at })),
        "measures": measures(&Scope::Cluster),
        "queues": by("queue"),
        "users": by("user"),
        "apps": by("app"),
        "worse-apps": worse.collect::<Vec<_>>(),
    })
}
