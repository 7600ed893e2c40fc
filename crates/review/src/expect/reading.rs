//! From a claim's words to its parts. Each error is in words for the user.

use std::str::FromStr;

use headroom_analysis::findings::Kind;
use headroom_analysis::units::{not_an_instant, parse_instant};
use headroom_scenario::units::parse_size;
use headroom_scenario::{did_you_mean, quoted};
use headroom_scheduler::Millis;

use super::{Claim, Comparison, Event, Level, Limit, Quantity, Test, When, Who};
use crate::{Measure, Scope, Unit};

const END: Millis = Millis::MAX;
/// A sign stands before those that it ends with.
const SIGNS: [(&str, Comparison); 9] = [
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("!=", Comparison::Unequal),
    ("==", Comparison::Equal),
    ("≤", Comparison::AtMost),
    ("≥", Comparison::AtLeast),
    ("=", Comparison::Equal),
    ("<", Comparison::Below),
    (">", Comparison::Above),
];

impl FromStr for Claim {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (is_negated, rest) = text.strip_prefix("not ").map_or((false, text), |rest| (true, rest.trim_start()));
        let (when, rest) = read_when(rest)?;
        let test = read_test(rest.trim())?;
        let when = match (&test, when) {
            (Test::Next(..), None) => When::After(0),
            (_, None) => When::At(END),
            (Test::Next(..), Some(when @ When::After(_))) => when,
            (Test::Next(..), _) => return Err("`next` goes only with `after`, as in `after 0:40, next kill…`.".into()),
            (_, Some(When::After(_))) => return Err("`after` goes only with `next`. Use `from` or `at`.".into()),
            (Test::Compare(Quantity::Level(_), ..), Some(when)) => when,
            (_, Some(When::At(at) | When::Once(at))) if at != END => When::At(at),
            _ => return Err("A measure or a finding covers the run so far, so it goes only with `at` or `by`.".into()),
        };
        Ok(Self { text: text.into(), is_negated, when, test })
    }
}

impl Claim {
    /// From a claim without its last part, such as `at 1:00, kills` or `next kill`. It is met if there is such a figure.
    pub fn figure(text: &str) -> Result<Self, String> {
        let is_next = read_when(text)?.1.trim_start().starts_with("next ");
        let claim: Self = [text, if is_next { " is queue root" } else { " >= 0" }].concat().parse()?;
        Ok(Self { text: text.into(), ..claim })
    }

    pub fn negated(&self) -> Self {
        let text = self.text.strip_prefix("not ").map_or_else(|| format!("not {}", self.text), String::from);
        Self { text, is_negated: !self.is_negated, ..self.clone() }
    }
}

fn read_when(text: &str) -> Result<(Option<When>, &str), String> {
    let word = text.split([' ', ',']).next().unwrap_or_default();
    if !["at", "by", "from", "after", "always", "ever"].contains(&word) {
        return Ok((None, text));
    }
    let (times, rest) = (text[word.len()..].split_once(','))
        .ok_or_else(|| format!("A comma must end the part that starts with `{word}`, as in `at 2:00, kills = 0`."))?;
    let when = match (word, times.split_once(" to ")) {
        ("always", _) if times.trim().is_empty() => When::Throughout(0, END),
        ("ever", _) if times.trim().is_empty() => When::Once(END),
        ("always" | "ever", _) => return Err(format!("A comma must follow `{word}`.")),
        ("at", _) => When::At(read_time(times)?),
        ("by", _) => When::Once(read_time(times)?),
        ("after", _) => When::After(read_time(times)?),
        (_, Some((from, to))) => When::Throughout(read_time(from)?, read_time(to)?),
        (_, None) => When::Throughout(read_time(times)?, END),
    };
    match when.bounds() {
        [from, to] if from > to => Err(format!("{} ends before it starts.", quoted(times.trim()))),
        _ => Ok((Some(when), rest)),
    }
}

/// As a scenario or as the page's clock writes it. A bare number is ms in the one and seconds in JSON, so it is refused.
pub fn read_time(text: &str) -> Result<Millis, String> {
    match text.trim() {
        bare if bare != "0" && bare.parse::<f64>().is_ok() => Err(not_an_instant(bare)),
        text => parse_instant(text),
    }
}

fn read_test(text: &str) -> Result<Test, String> {
    if let Some(kind) = text.strip_prefix("no ") {
        let key = |kind: &Kind| serde_json::json!(kind).as_str().unwrap_or_default().to_owned();
        let keys: Vec<_> = Kind::ALL.iter().map(key).collect();
        let found = choose("finding", kind.trim(), &keys.iter().map(String::as_str).collect::<Vec<_>>());
        let counted = Measure::find(kind.trim()).map(|it| format!("For a measure, write `{} = 0`.", it.key()));
        return found.map(|index| Test::NoFinding(Kind::ALL[index])).map_err(|error| counted.unwrap_or(error));
    }
    if let Some(rest) = text.strip_prefix("next ") {
        let (event, who) = rest.split_once(" is ").ok_or("Say whose it is, as in `next kill is etl #12`.")?;
        let event = Event::ALL[choose("decision", event.trim(), &Event::ALL.map(Event::key))?];
        return Ok(Test::Next(event, read_who(who.trim())?));
    }
    // A name may hold a sign, but a limit cannot.
    let tail = text.trim_end_matches(|it| !"<>=≤≥".contains(it));
    let (left, comparison) = (SIGNS.iter().find_map(|&(sign, it)| Some((tail.strip_suffix(sign)?, it))))
        .ok_or_else(|| format!("{} compares nothing. Write it like `wait of queue adhoc <= 60s`.", quoted(text)))?;
    let (key, who) = left.split_once(" of ").map_or((left, None), |(key, who)| (key, Some(who.trim())));
    let who = who.map_or(Ok(Who::Scope(Scope::Cluster)), read_who)?;
    let quantity = read_quantity(key.trim())?;
    let fits = match (quantity, &who) {
        (Quantity::Measure(Measure::LongestStarvation), Who::Scope(Scope::User(_) | Scope::App(_))) => false,
        (Quantity::Level(level), _) if level.is_of_queues() => {
            matches!(who, Who::Scope(Scope::Cluster | Scope::Queue(_)))
        }
        (Quantity::Level(_), _) | (_, Who::Scope(_)) => true,
        _ => false,
    };
    if !fits {
        return Err(format!("There is no {}. Ask it of a queue, or of the cluster.", quoted(left.trim())));
    }
    Ok(Test::Compare(quantity, who, comparison, read_limit(text[tail.len()..].trim(), quantity)?))
}

fn read_quantity(key: &str) -> Result<Quantity, String> {
    let measures = Measure::ALL.iter().map(|&measure| (measure.key(), Quantity::Measure(measure)));
    let (keys, all): (Vec<_>, Vec<_>) = measures.chain(Level::ALL.map(|it| (it.key(), Quantity::Level(it)))).unzip();
    Ok(all[choose("quantity", key, &keys)?])
}

fn read_who(text: &str) -> Result<Who, String> {
    let container = || {
        let (app, number) = text.rsplit_once('#')?;
        Some(Who::Container(app.trim().into(), number.parse().ok()?))
    };
    match text.split_once(' ').map(|(kind, name)| (kind, name.trim().to_owned())) {
        Some(("queue", name)) => Ok(Who::Scope(Scope::Queue(name))),
        Some(("user", name)) => Ok(Who::Scope(Scope::User(name))),
        Some(("app", name)) if !name.starts_with('#') => Ok(Who::Scope(Scope::App(name))),
        Some(("node", name)) => Ok(Who::Node(name)),
        _ => container().ok_or_else(|| {
            format!("{} is not `queue`, `user`, `app` or `node` with a name, nor like `etl #12`.", quoted(text))
        }),
    }
}

fn read_limit(text: &str, quantity: Quantity) -> Result<Limit, String> {
    match quantity {
        Quantity::Level(level) if level.is_memory() && text.ends_with('%') => {
            read_number(text, "%").map(Limit::Percent)
        }
        Quantity::Level(level) if level.is_memory() => match read_number(text, "") {
            Ok(bare) if bare != 0.0 => Err(format!("{} needs a unit, as in `8GB` or `50%`.", quoted(text))),
            _ => parse_size(text).map(|size| Limit::Amount(size as f64)).map_err(|cause| cause + "."),
        },
        Quantity::Level(_) => read_number(text, "").map(Limit::Amount),
        Quantity::Measure(measure) => read_amount(text, measure).map(Limit::Amount),
    }
}

/// In the measure's unit.
pub(crate) fn read_amount(text: &str, measure: Measure) -> Result<f64, String> {
    match measure.describe().unit {
        Unit::Seconds => read_time(text).map(|time| time as f64 / 1000.0),
        Unit::Percent => read_number(text, "%"),
        Unit::GbSeconds => read_number(text, "GB·s"),
        Unit::Count | Unit::Index => read_number(text, ""),
    }
}

fn read_number(text: &str, unit: &str) -> Result<f64, String> {
    let number = text.strip_suffix(unit).unwrap_or(text).trim().parse().ok();
    number.filter(|it: &f64| it.is_finite()).ok_or_else(|| format!("{} is not a number.", quoted(text)))
}

fn choose(noun: &str, written: &str, known: &[&str]) -> Result<usize, String> {
    known.iter().position(|&key| key == written).ok_or_else(|| {
        let hint = did_you_mean(written, known.iter().copied());
        let hint = hint.unwrap_or_else(|| format!("Choose from {}.", known.join(", ")));
        format!("There is no {noun} {}. {hint}", quoted(written))
    })
}
