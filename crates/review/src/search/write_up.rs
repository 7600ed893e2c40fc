//! A shrunk hit as a scenario that shows its own fault.

use headroom_analysis::units::{count, grouped};
use headroom_analysis::view::{Moment, Subject};
use headroom_scenario::catalog::workload;
use headroom_scenario::edit::{Document, List};
use headroom_scenario::{Section, load};
use serde::{Deserialize, Serialize};

use super::{Aim, Harm, Hit};
use crate::expect::Verdict;
use crate::parting::first_difference;
use crate::{Variant, with_overrides, wording};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    /// It states the claim that it breaks. If there is an A, it has A and B as its variants.
    pub scenario: String,
    pub has_variants: bool,
    /// What goes wrong in it, in a few sentences.
    pub fault: String,
    /// Where the claim breaks, or else where A and B part.
    pub moment: Moment,
    pub subject: Option<Subject>,
    /// How many attempts it took.
    pub attempts: u32,
    pub size: Size,
    pub size_before: Size,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub nodes: u64,
    pub apps: u64,
    pub tasks: u64,
}

impl Size {
    fn of(text: &str) -> Self {
        load(text).scenario.map_or_else(Self::default, |scenario| Self {
            nodes: scenario.nodes.len() as u64,
            apps: scenario.apps.len() as u64,
            tasks: scenario.apps.iter().flat_map(|app| &app.tasks).map(|tasks| u64::from(tasks.count)).sum(),
        })
    }

    pub fn words(self) -> String {
        format!("{}, {} and {}", count(self.nodes, "node"), count(self.apps, "app"), count(self.tasks, "task"))
    }
}

impl Counterexample {
    pub(super) fn new(aim: &Aim, hit: &Hit, shrunk: &str) -> Self {
        let (scenario, mut b) = aim.judge(shrunk, &aim.b).expect("a hit has been judged before");
        if let Harm::Breaks(claim) = &aim.harm {
            b.locate(claim, &scenario, &|| ());
        }
        let a = aim.a.as_ref().and_then(|a| Some((a, aim.judge(shrunk, a)?)));
        if let (Harm::Worsens(..), Some((_, (of_a, _)))) = (&aim.harm, &a) {
            b.moment = first_difference([of_a.clone(), scenario]).map_or(b.moment, Moment::end_of);
        }
        let a = a.map(|(a, (_, verdict))| (a, verdict));
        let fault = fault(aim, a.as_ref(), &b).replace(char::is_control, " ");
        let body = match &aim.a {
            Some(a) => with_variants(shrunk, [a, &aim.b], &aim.harm),
            None => with_overrides(shrunk, &aim.b.overrides).ok(),
        };
        let mut text = format!("# A counterexample\n# {fault}\n{}", body.as_deref().unwrap_or(shrunk).trim_start());
        if let Harm::Breaks(claim) = &aim.harm {
            match &aim.a {
                Some(a) => text.extend([a, &aim.b].map(|side| claim.as_table(Some(&side.name)))),
                None => text += &claim.as_table(None),
            }
        }
        Self {
            scenario: text,
            has_variants: aim.a.is_some(),
            fault,
            moment: b.moment,
            subject: b.subject,
            attempts: hit.attempt + 1,
            size: Size::of(shrunk),
            size_before: Size::of(&hit.text),
        }
    }

    /// How it was found.
    pub fn origin(&self) -> String {
        let (attempt, before, after) = (grouped(self.attempts.into()), self.size_before.words(), self.size.words());
        format!("Found at attempt {attempt} with {before}, and cut down to {after}.")
    }
}

fn fault(aim: &Aim, a: Option<&(&Variant, Verdict)>, b: &Verdict) -> String {
    let b_name = &aim.b.name;
    match (&aim.harm, a) {
        (Harm::Breaks(claim), None) => format!("It breaks `{claim}`. {}", b.found),
        (Harm::Breaks(claim), Some((a, _))) => {
            format!("“{}” meets `{claim}`, and “{b_name}” breaks it. {}", a.name, b.found)
        }
        (Harm::Worsens(metric, _), a) => {
            let figure = |it: &Verdict| wording::figure(it.value.unwrap_or_default(), metric.measure.describe().unit);
            let against = a.map(|(a, verdict)| format!(", against {} with “{}”", figure(verdict), a.name));
            format!("{} is {} with “{b_name}”{}.", metric.title(), figure(b), against.unwrap_or_default())
        }
    }
}

fn with_variants(text: &str, sides: [&Variant; 2], harm: &Harm) -> Option<String> {
    let mut document = Document::parse(text).ok()?;
    for (index, side) in sides.into_iter().enumerate() {
        document.add(List::Variants);
        document.set(&workload::VARIANT_NAME.of(Section::Variant(index)), &side.name).ok()?;
        document.set_variant(index, &side.overrides).ok()?;
    }
    if let Harm::Worsens(metric, _) = harm {
        document.set(&workload::MEASURES.field(), &metric.to_string()).ok()?;
    }
    Some(document.to_string())
}
