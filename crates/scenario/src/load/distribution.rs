//! What a job class may write in place of a whole number, a size or a time.

use toml::de::DeValue;

use super::entries::{not_single, scalar};
use crate::catalog::{Kind, Setting};
use crate::dice::Dice;
use crate::problem::quoted;
use crate::{Problem, ProblemKind, limits};

/// The 95th percentile of the standard normal distribution.
const P95: f64 = 1.644_853_626_951_472_7;

/// Each term is as likely as the others.
pub(super) struct Distribution(Vec<Term>);

/// Its figures are counted in steps, so that what is written in whole seconds or GB is drawn in those.
struct Term {
    shape: Shape,
    first: f64,
    second: f64,
    step: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Uniform,
    Exponential,
    LogNormal,
}

impl Distribution {
    pub fn parse(setting: &Setting, value: &DeValue<'_>) -> Result<Self, Problem> {
        let term = |value| Term::parse(setting, &scalar(value).ok_or_else(|| not_single(setting.key, value))?);
        let mut terms = Vec::new();
        match value.as_array() {
            None => terms.push(term(value)?),
            Some(items) if (1..=limits::CHOICES).contains(&items.len()) => {
                for item in items.iter() {
                    terms.push(term(item.get_ref())?);
                }
            }
            Some(_) => {
                let message = format!("`{}` needs from 1 to {} values to choose from.", setting.key, limits::CHOICES);
                return Err(ProblemKind::BadInput.because(message));
            }
        }
        Ok(Self(terms))
    }

    pub fn draw(&self, setting: &Setting, mut dice: Dice) -> i64 {
        let most = match setting.kind {
            Kind::Whole { max, .. } => max,
            Kind::Size { .. } => limits::MEMORY_MB,
            _ => limits::TIME_MS,
        };
        dice.pick(&self.0).map_or(0, |term| (term.steps(&mut dice) as i64).saturating_mul(term.step).min(most))
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().map(|term| term.mean_steps() * term.step as f64).sum::<f64>() / self.0.len() as f64
    }
}

impl Term {
    fn parse(setting: &Setting, text: &str) -> Result<Self, Problem> {
        let call = text.trim().strip_suffix(')').and_then(|call| call.split_once('('));
        let (shape, figures) = match call {
            None => (Shape::Uniform, Some(text.split_once("..").unwrap_or((text, text)))),
            Some(("exponential", mean)) => (Shape::Exponential, Some((mean, mean))),
            Some((name, figures)) => (Shape::LogNormal, figures.split_once(',').filter(|_| name == "lognormal")),
        };
        let unreadable = || {
            let hint = "Write `LOW..HIGH`, `exponential(MEAN)` or `lognormal(MEDIAN, P95)`, the smaller figure first.";
            ProblemKind::BadInput.because(format!("{} is not a distribution.", quoted(text))).with_hint(hint.to_owned())
        };
        let (first, second) = figures.ok_or_else(unreadable)?;
        let (first, second) = (setting.whole(first)?, setting.whole(second)?);
        if first > second || shape != Shape::Uniform && first <= 0 {
            return Err(unreadable());
        }
        let unit = match setting.kind {
            Kind::Size { .. } => 1024,
            Kind::Time => 1000,
            _ => 1,
        };
        let step = if first % unit == 0 && second % unit == 0 { unit } else { 1 };
        Ok(Self { shape, first: (first / step) as f64, second: (second / step) as f64, step })
    }

    fn steps(&self, dice: &mut Dice) -> f64 {
        let factor = match self.shape {
            Shape::Uniform => return self.first + (dice.fraction() * (self.second - self.first + 1.0)).floor(),
            Shape::Exponential => dice.exponential(),
            Shape::LogNormal => libm::exp(self.sigma() * dice.normal()),
        };
        (self.first * factor + 0.5).floor().max(1.0)
    }

    fn mean_steps(&self) -> f64 {
        match self.shape {
            Shape::Uniform | Shape::Exponential => (self.first + self.second) / 2.0,
            Shape::LogNormal => self.first * libm::exp(self.sigma() * self.sigma() / 2.0),
        }
    }

    fn sigma(&self) -> f64 {
        libm::log(self.second / self.first) / P95
    }
}
