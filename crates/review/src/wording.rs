//! What a review says, in the one wording that the page and all reports share.

use headroom_analysis::units::{count, grouped, span};
use headroom_scenario::catalog::{self, workload};
use headroom_scenario::edit::{Difference, Document};

use crate::text::{Span, Text, text};
use crate::trial::MOST_SCOPES;
use crate::{Judgement, Measure, Metric, Review, Row, Scope, Unit};

/// A verdict names so many gains, and so many costs. The table has the rest.
const MOST_CLAUSES: usize = 2;
/// With fewer, skewed differences make a t interval too narrow.
const FEW_SEEDS: usize = 20;

/// To three figures, or two decimals for a small number.
fn number(value: f64, unit: Unit) -> String {
    let places = match value.abs() {
        _ if unit == Unit::Index => 3,
        size if size.fract() == 0.0 || size >= 99.95 => 0,
        size if size >= 0.995 => 1,
        _ => 2,
    };
    // What is not 0 must not read as 0.
    let places =
        (places..6).find(|&it| value == 0.0 || value.abs() * f64::from(10_u32.pow(it)) >= 0.5).unwrap_or(places);
    let scale = 10_u64.pow(places);
    let scaled = (value.abs() * scale as f64 + 0.5) as u64;
    let decimals = if places > 0 { format!(".{:01$}", scaled % scale, places as usize) } else { String::new() };
    format!("{}{}{decimals}", if value < 0.0 { "−" } else { "" }, grouped(scaled / scale))
}

fn signed(value: f64, unit: Unit) -> String {
    [if value > 0.0 { "+" } else { "" }, &number(value, unit)].concat()
}

/// GB·s go in a row's title, as they would crowd its figures.
pub fn figure(value: f64, unit: Unit) -> String {
    number(value, unit) + suffix(unit, "%")
}

pub fn change(value: f64, unit: Unit) -> String {
    signed(value, unit) + suffix(unit, " pt")
}

fn suffix(unit: Unit, percent: &'static str) -> &'static str {
    match unit {
        Unit::Seconds => " s",
        Unit::Percent => percent,
        Unit::Count | Unit::GbSeconds | Unit::Index => "",
    }
}

fn duration(seconds: f64) -> String {
    let millis = seconds.abs() * 1000.0;
    let grain = [1000.0, 100.0].into_iter().find(|grain| millis >= 10.0 * grain).unwrap_or(1.0);
    span(((millis / grain).round() * grain) as u64)
}

pub fn seed_name(seed: Option<u32>) -> String {
    seed.map_or("As written".into(), |seed| format!("Seed {seed}"))
}

pub fn setting_title(difference: &Difference) -> Option<&'static str> {
    catalog::describe(&difference.field).map(|setting| setting.title)
}

impl Judgement {
    pub fn word(self) -> &'static str {
        match self {
            Self::Better => "Better",
            Self::Worse => "Worse",
            Self::Higher => "Higher",
            Self::Lower => "Lower",
            Self::Unclear => "Unclear",
            Self::Same => "Same",
        }
    }

    /// The style that it has on the page and in HTML.
    pub fn class(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            _ => "level",
        }
    }
}

impl Metric {
    /// Without whose it is.
    pub fn measure_title(&self) -> String {
        let described = self.measure.describe();
        [described.title, if described.unit == Unit::GbSeconds { ", GB·s" } else { "" }].concat()
    }

    pub fn title(&self) -> Text {
        match &self.scope {
            Scope::Cluster => self.measure_title().into(),
            scope => text![Span::Of(scope.clone()), ": ", lower_case(&self.measure_title())],
        }
    }
}

/// Leaves `AMs` as it is.
fn lower_case(title: &str) -> String {
    if title.starts_with("AM") { title.into() } else { title[..1].to_ascii_lowercase() + &title[1..] }
}

impl Row {
    pub fn unit(&self) -> Unit {
        self.metric.measure.describe().unit
    }

    /// A, B, their difference, and its interval if it has one.
    pub fn cells(&self) -> [String; 4] {
        let (paired, unit) = (&self.paired, self.unit());
        let interval = paired.difference.interval.filter(|_| !paired.is_same());
        [
            figure(paired.a, unit),
            figure(paired.b, unit),
            change(paired.difference.mean, unit),
            interval.map(|[low, high]| format!("{} to {}", signed(low, unit), signed(high, unit))).unwrap_or_default(),
        ]
    }

    /// What B does, to follow its name.
    fn clause(&self) -> Text {
        let (Metric { measure, scope }, difference) = (&self.metric, self.paired.difference.mean);
        let either = |more: &'static str, less| if difference > 0.0 { more } else { less };
        let when = || Span::Strong(format!("{} {}", duration(difference), either("later", "sooner")));
        let whose = Span::Of(scope.clone());
        match (measure, scope) {
            (Measure::Start, Scope::App(_)) => return text!["starts ", whose, "’s first task ", when()],
            (Measure::Turnaround, Scope::App(_)) => return text!["finishes ", whose, " ", when()],
            _ => {}
        }
        let share = 100.0 * difference.abs() / self.paired.a;
        let amount = match self.unit() {
            Unit::Seconds => duration(difference),
            Unit::Percent => format!("{} points", number(difference.abs(), Unit::Percent)),
            Unit::GbSeconds if share < 1000.0 => {
                format!("{}%", number(if share < 2.0 { share } else { share.round() }, Unit::Percent))
            }
            Unit::GbSeconds => format!("{} GB·s", number(difference.abs(), Unit::GbSeconds)),
            unit => number(difference.abs(), unit),
        };
        let owner = if *scope == Scope::Cluster { Text::default() } else { text![whose, "’s "] };
        let title = lower_case(measure.describe().title);
        let title = title.strip_suffix(", p95").map_or(title.clone(), |title| format!("p95 {title}"));
        text![either("raises ", "cuts "), owner, title, " by ", Span::Strong(amount)]
    }

    /// Of an app's turnaround.
    pub fn delay(&self) -> Text {
        let worst = duration(self.worst_seeds().first().map_or(0.0, |(_, [a, b])| b - a));
        let how = match (self.paired.higher, self.seeds.len()) {
            (0, _) => " never finishes later.".into(),
            (_, 1) => format!(" finishes {worst} later."),
            (later, seeds) => format!(" finishes later in {later} of {seeds} seeds, at worst by {worst}."),
        };
        text![Span::Of(self.metric.scope.clone()), how]
    }
}

/// A clause starts with its verb, which the next need not repeat.
fn joined(mut clauses: Vec<Text>) -> Text {
    for index in (1..clauses.len()).rev() {
        if clauses[index].0.first() == clauses[index - 1].0.first() {
            clauses[index].0.remove(0);
        }
    }
    Text::list(clauses)
}

impl Review {
    /// What the verdict rests on.
    pub fn basis(&self) -> String {
        match self.plan.seeds {
            0 => "One run of each, as written".into(),
            _ => format!("Verdict over {}", count(self.pairs.len() as u64, "paired seed")),
        }
    }

    pub fn verdict(&self) -> Text {
        let clauses = |judgement| {
            let rows = self.rows.iter().filter(move |row| row.judgement == judgement);
            rows.take(MOST_CLAUSES).map(Row::clause).collect::<Vec<_>>()
        };
        let (gains, costs) = (clauses(Judgement::Better), clauses(Judgement::Worse));
        let victim = self.worse_apps().next().filter(|app| self.apps.len() > 1 && !costs.contains(&app.clause()));
        let delay = victim.map_or(Text::default(), |app| {
            let later = Span::Strong(format!("{} later", duration(app.paired.difference.mean)));
            text![" ", Span::Of(app.metric.scope.clone()), " finishes ", later, "."]
        });
        let neutral = [Judgement::Higher, Judgement::Lower].into_iter().flat_map(clauses).collect::<Vec<_>>();
        let is_same = self.pairs.iter().all(|pair| pair.outcomes[0] == pair.outcomes[1]);
        let overall = if victim.is_some() { " overall" } else { "" };
        let sentence = match (gains.is_empty(), costs.is_empty()) {
            (false, false) => text!["B ", joined(gains), ", but ", joined(costs), "."],
            (false, true) if victim.is_some() => text!["B ", joined(gains), "."],
            (false, true) => text!["B ", joined(gains), ", at no clear cost."],
            (true, false) => text!["B ", joined(costs), ", for no clear gain."],
            _ if is_same => text![Span::Strong("No difference".into()), ": A and B are equal on every measure."],
            _ if !neutral.is_empty() => text!["B ", joined(neutral), ", and is neither clearly better nor worse."],
            _ => text!["There is ", Span::Strong("no clear difference".into()), " between A and B", overall, "."],
        };
        sentence.then(delay)
    }

    /// What a reader must know before trusting the verdict.
    pub fn caveats(&self) -> Vec<Text> {
        let (done, planned) = (self.pairs.len(), self.plan.seeds as usize);
        let is_cut = self.pairs.iter().flat_map(|pair| &pair.outcomes).any(|outcome| outcome.leaves_some_out);
        let caveats = [
            (planned == 0, "One run can be luck. Seeds show whether a difference holds.".to_owned()),
            (done < planned, format!("Only {done} of the {planned} seeds were run.")),
            (planned > 0 && done < FEW_SEEDS, format!("With under {FEW_SEEDS} seeds, the intervals are rough.")),
            (self.pairs.iter().any(|pair| !pair.has_same_jobs), "A and B do not run the same jobs.".into()),
            (is_cut, format!("Only the first {MOST_SCOPES} queues, users and apps have figures of their own.")),
        ];
        let missing =
            self.missing.iter().map(|it| text!["No run has a figure for ", Span::Literal(it.to_string()), "."]);
        caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words.into()).chain(missing).collect()
    }

    pub fn method(&self) -> Vec<String> {
        let release = |text: &str| Document::parse(text).unwrap_or_default().release().version();
        let mut releases: Vec<_> = self.plan.sides.iter().map(|side| release(&side.text)).collect();
        releases.sort_unstable();
        releases.dedup();
        let mut method = vec![format!(
            "Headroom {} simulated each run, by the rules of Hadoop {}.",
            env!("CARGO_PKG_VERSION"),
            releases.join(" or ")
        )];
        if self.plan.seeds > 0 {
            let written = Document::parse(&self.plan.sides[0].text).ok().and_then(|it| it.get(&workload::VARY.field()));
            let vary = written.as_deref().or(workload::VARY.default).unwrap_or_default();
            method.push(format!(
                "A and B ran on the same {}. A seed redraws generated jobs, and varies written apps by up to {vary}%.",
                count(self.pairs.len() as u64, "seed")
            ));
            method.push(
                "Figures are means over seeds. An interval is Student’s t on the paired differences, and a difference is clear \
                 if its interval leaves out 0. Each holds 95% on its own, so about one in twenty rows that do not truly \
                 differ will seem to."
                    .into(),
            );
        }
        method
            .push("Work that is unfinished at the end counts until then. A generated class counts as one app.".into());
        method
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_about_three_digits() {
        let expected = ["0", "−0.0003", "+0.04", "−1.5", "+13", "+100", "−12,346"];
        assert_eq!([0.0, -0.0003, 0.042, -1.46, 13.0, 99.97, -12_345.6].map(|it| change(it, Unit::Count)), expected);
    }
}
