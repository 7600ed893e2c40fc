//! Reading the value of `victims`: the name of an order, or sort keys such as `app.priority, container.age * container.size`.

use std::ops::Range;

use headroom_scheduler::policy::{Fact, Operator, Rule, Term, Victims};
use winnow::combinator::{Infix, Prefix, alt, delimited, expression, separated, separated_pair};
use winnow::error::EmptyError;
use winnow::token::take_while;
use winnow::{Parser, Result};

use crate::catalog::policy;
use crate::problem::{did_you_mean, quoted};
use crate::{Problem, ProblemKind, limits};

pub struct Name {
    pub name: &'static str,
    pub meaning: &'static str,
    fact: Fact,
}

const fn name(name: &'static str, fact: Fact, meaning: &'static str) -> Name {
    Name { name, meaning, fact }
}

/// All that a rule can read.
pub static NAMES: [Name; 14] = [
    name("container.age", Fact::Age, "Seconds since it was granted"),
    name("container.size", Fact::Size, "Its memory in GB"),
    name("container.vcores", Fact::Vcores, "Its virtual cores"),
    name("container.priority", Fact::Priority, "Its tasks’ priority; higher is less urgent"),
    name("container.number", Fact::Number, "Its number within its app’s attempt"),
    name("app.age", Fact::AppAge, "Seconds since its app was submitted"),
    name("app.priority", Fact::AppPriority, "Its app’s priority; higher is more urgent"),
    name("app.use", Fact::AppUse, "The GB that its app holds"),
    name("app.demand", Fact::AppDemand, "The GB that its app holds and asks for"),
    name("app.attempts_lost", Fact::AttemptsLost, "How often its app has lost its AM"),
    name("queue.use", Fact::QueueUse, "The GB that its leaf holds or has reserved"),
    name("queue.demand", Fact::QueueDemand, "The GB that its leaf holds and asks for"),
    name("queue.guarantee", Fact::QueueGuarantee, "Its leaf’s guarantee in GB"),
    name("queue.priority", Fact::QueuePriority, "Its leaf’s priority"),
];

const FUNCTIONS: [&str; 2] = ["min", "max"];

/// A problem's span is within `text`.
pub fn parse(text: &str) -> Result<Victims, Problem> {
    Ok(match policy::VICTIMS.choice(text.trim()) {
        Ok("submission") => Victims::Submission,
        Ok("priority") => Victims::Priority,
        Ok("demand") => Victims::Demand,
        Ok("youngest") => Victims::Youngest,
        Ok("level") => Victims::Level,
        Ok("container-priority-first") => Victims::ContainerPriorityFirst,
        Ok(_) => Victims::Hadoop,
        Err(_) => Victims::Rule(rule(text)?),
    })
}

fn rule(text: &str) -> Result<Rule, Problem> {
    if text.len() > limits::RULE_BYTES {
        return Err(fault(format!("A rule may have {} bytes, not {}.", limits::RULE_BYTES, text.len()), 0..text.len()));
    }
    check_names(text)?;
    check_brackets(text)?;
    let keys = separated(1.., key, ',').parse(text).map_err(|error| {
        let problem = match text[error.offset()..].trim() {
            "" => fault("The rule ends where a name or a number is expected.", 0..text.len()),
            rest => fault(format!("The rule cannot be read from {} on.", quoted(rest)), error.offset()..text.len()),
        };
        problem.with_hint(
            "It may use + - * /, comparisons, && || !, min(a, b) and max(a, b), with commas between keys.".to_owned(),
        )
    })?;
    Ok(Rule { keys })
}

fn fault(message: impl Into<String>, span: Range<usize>) -> Problem {
    ProblemKind::BadInput.because(message).at(span)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '.' | '_')
}

fn term(word: &str) -> Option<Term> {
    let number = || word.parse().ok().filter(|number: &f64| number.is_finite()).map(Term::Number);
    NAMES.iter().find(|known| known.name.eq_ignore_ascii_case(word)).map(|known| Term::Fact(known.fact)).or_else(number)
}

fn check_names(text: &str) -> Result<(), Problem> {
    let mut words = text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty());
    let Some(word) = words.find(|word| term(word).is_none() && !FUNCTIONS.contains(word)) else { return Ok(()) };
    let names = || NAMES.iter().map(|known| known.name);
    let by_ending = names().find(|name| name.split_once('.').is_some_and(|(_, ending)| ending == word));
    let hint = did_you_mean(text.trim(), policy::VICTIMS.choices().iter().copied())
        .or_else(|| did_you_mean(by_ending.unwrap_or(word), names()))
        .unwrap_or_else(|| format!("The names are `{}`.", names().collect::<Vec<_>>().join("`, `")));
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    Err(fault(format!("A victim order knows no {}.", quoted(word)), start..start + word.len()).with_hint(hint))
}

fn check_brackets(text: &str) -> Result<(), Problem> {
    let mut open = Vec::new();
    for (at, bracket) in text.match_indices(['(', ')']) {
        match bracket {
            "(" if open.len() < limits::RULE_DEPTH => open.push(at),
            "(" => return Err(fault(format!("A rule's brackets may be {} deep.", limits::RULE_DEPTH), at..at + 1)),
            _ => _ = open.pop().ok_or_else(|| fault("This `)` closes nothing.", at..at + 1))?,
        }
    }
    open.pop().map_or(Ok(()), |at| Err(fault("This `(` is never closed.", at..at + 1)))
}

type Terms = Vec<Term>;

fn token<'a, O>(inner: impl Parser<&'a str, O, EmptyError>) -> impl Parser<&'a str, O, EmptyError> {
    delimited(take_while(0.., char::is_whitespace), inner, take_while(0.., char::is_whitespace))
}

fn join(mut a: Terms, b: Terms, operator: Operator) -> Terms {
    a.extend(b.into_iter().chain([Term::Operator(operator)]));
    a
}

/// From the loosest to the tightest, and each before any that it starts with.
fn infix<'a>(input: &mut &'a str) -> Result<Infix<&'a str, Terms, EmptyError>, EmptyError> {
    macro_rules! table {
        ($($sign:literal $power:literal $operator:ident,)*) => {
            [$(($sign, Infix::Left($power, |_, a, b| Ok(join(a, b, Operator::$operator)))),)*]
        };
    }
    let operators = table! {
        "||" 1 Or, "&&" 3 And,
        "<=" 5 AtMost, "<" 5 Less, ">=" 5 AtLeast, ">" 5 Greater, "==" 5 Equal, "!=" 5 Unequal,
        "+" 7 Add, "-" 7 Subtract, "*" 9 Multiply, "/" 9 Divide,
    };
    let (sign, operator) = operators.into_iter().find(|(sign, _)| input.starts_with(sign)).ok_or(EmptyError)?;
    *input = &input[sign.len()..];
    Ok(operator)
}

fn key(input: &mut &str) -> Result<Terms, EmptyError> {
    let function = alt(("min".value(Operator::Min), "max".value(Operator::Max)));
    let operand = alt((
        take_while(1.., is_in_word).verify_map(|word| term(word).map(|term| vec![term])),
        (function, token('('), separated_pair(key, ',', key), ')').map(|(operator, _, (a, b), _)| join(a, b, operator)),
        delimited('(', key, ')'),
    ));
    let prefix = alt((
        '-'.value(Prefix(11, |_, a| Ok(join(vec![Term::Number(0.0)], a, Operator::Subtract)))),
        '!'.value(Prefix(11, |_, a| Ok(join(vec![Term::Number(0.0)], a, Operator::Equal)))),
    ));
    expression(token(operand)).prefix(token(prefix)).infix(infix).parse_next(input)
}
