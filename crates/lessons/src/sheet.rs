//! One step as its reader sees it, with the figures of its run.

use std::sync::Arc;

use headroom_analysis::units::clock;
use headroom_analysis::view::Subject;
use headroom_analysis::{Palette, Tint};
use headroom_review::Better;
use headroom_review::expect::{Claim, Quantity, Test, Verdict, Who, judge_quickly};
use headroom_review::tables::fault;
use headroom_scenario::limits::{LESSON_NODES, LESSON_TIME_MS};
use headroom_scenario::{Problem, Scenario, load, quoted};
use serde::{Deserialize, Serialize};

use crate::lesson::{Place, Scoring, Stated};
use crate::prose::{Figure, Piece, Template};
use crate::{Lesson, Prose, Question, Span, Step, Task};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub say: Prose,
    pub then: Prose,
    pub hints: Vec<Prose>,
    /// What to select in the picture.
    pub selection: Option<Subject>,
    /// Of a question.
    pub answer: Option<Answer>,
    /// Of a goal.
    pub checks: Vec<Check>,
    pub is_met: bool,
    pub score: Option<Score>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    Option(usize),
    Thing(Subject),
}

/// How a run stands with one condition of a goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub is_met: bool,
    pub figure: Option<String>,
    /// What the figure counts, if it has no unit to say so.
    pub counted: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub name: String,
    pub yours: String,
    pub best: String,
    /// 100 for a run as good as the solution's, and 50 for one twice as bad.
    pub points: u32,
}

/// A run, and its verdict on all that one step says.
pub(crate) struct Judged<'a> {
    scenario: Arc<Scenario>,
    verdicts: Vec<(&'a Claim, Verdict)>,
}

impl Lesson {
    /// `positions` are the reader's. `progress` hears how far a run is, from 0 to 1.
    pub fn sheet(&self, step: &Step, positions: &[usize], progress: &dyn Fn(f64)) -> Result<Sheet, Problem> {
        let before = self.judge(step, &step.start, progress)?;
        let changed = (positions != step.start).then(|| self.judge(step, positions, progress)).transpose()?;
        let now = changed.as_ref().unwrap_or(&before);
        let goal = step.goal();
        let check = |(name, stated): &(String, Stated)| {
            let verdict = now.verdict(stated);
            let figure = verdict.figure(&stated.claim);
            let is_bare = figure.as_ref().is_some_and(|figure| figure.ends_with(|it: char| it.is_ascii_digit()));
            Check {
                name: name.clone(),
                is_met: verdict.is_met,
                figure,
                counted: counted(&stated.claim).filter(|_| is_bare),
            }
        };
        let score = match goal.and_then(|goal| Some((goal.score.as_ref()?, &goal.solution))) {
            Some((scoring, solution)) => score(scoring, now, &self.judge(step, solution, progress)?),
            None => None,
        };
        Ok(Sheet {
            say: before.fill(&step.say, &before)?,
            then: now.fill(&step.then, &before)?,
            hints: step.hints.iter().map(|hint| before.fill(hint, &before)).collect::<Result<_, _>>()?,
            selection: step.select.as_ref().and_then(|select| before.verdict(select).subject),
            answer: if let Task::Predict(question) = &step.task { Some(before.answer(question)?) } else { None },
            checks: goal.iter().flat_map(|goal| &goal.conditions).map(check).collect(),
            is_met: now.meets(step) && step.allows(positions),
            score,
        })
    }

    /// The scenario with the controls so, as text and as read. Any mistake in it is laid at `step`.
    pub fn stage(&self, step: &Step, positions: &[usize]) -> Result<(String, Scenario), Problem> {
        let text = self.scenario(positions)?;
        let scenario = load(&text).into_result().map_err(|problems| {
            let moved = Some(self.describe(step, positions)).filter(|moved| !moved.is_empty());
            let setting = moved.unwrap_or_else(|| "the controls as this step has them".into());
            fault(format!("With {setting}: {}", problems[0].message), step.place.clone())
        })?;
        if scenario.nodes.len() > LESSON_NODES || scenario.duration > LESSON_TIME_MS {
            return Err(fault(
                format!("A lesson may have at most {LESSON_NODES} nodes, and last an hour."),
                step.place.clone(),
            ));
        }
        Ok((text, scenario))
    }

    pub(crate) fn judge<'a>(
        &self,
        step: &'a Step,
        positions: &[usize],
        progress: &dyn Fn(f64),
    ) -> Result<Judged<'a>, Problem> {
        let scenario = Arc::new(self.stage(step, positions)?.1);
        let texts = [&step.say, &step.then].into_iter().chain(&step.hints);
        let mut all: Vec<_> = texts.flat_map(Template::figures).map(|figure| &figure.stated).collect();
        all.extend(step.select.iter().chain(&step.claims));
        match &step.task {
            Task::Read => {}
            Task::Predict(question) => all.extend(&question.claims),
            Task::Meet(goal) => {
                all.extend(goal.conditions.iter().map(|it| &it.1).chain(goal.score.iter().map(|it| &it.stated)))
            }
        }
        let claims: Vec<_> = all.iter().map(|stated| stated.claim.clone()).collect();
        let verdicts =
            judge_quickly(&scenario, &claims, progress).map_err(|(at, cause)| fault(cause, all[at].place.clone()))?;
        Ok(Judged { scenario, verdicts: all.iter().map(|stated| &stated.claim).zip(verdicts).collect() })
    }
}

impl Judged<'_> {
    pub fn verdict(&self, stated: &Stated) -> &Verdict {
        let found = self.verdicts.iter().find(|(claim, _)| **claim == stated.claim);
        &found.expect("all that a step says is judged").1
    }

    pub fn meets(&self, step: &Step) -> bool {
        step.goal().is_some_and(|goal| goal.conditions.iter().all(|(_, stated)| self.verdict(stated).is_met))
    }

    fn answer(&self, question: &Question) -> Result<Answer, Problem> {
        let stated = &question.claims[question.answer];
        let verdict = self.verdict(stated);
        let answer = match &stated.claim.test {
            _ if !question.options.is_empty() => Some(Answer::Option(question.answer)),
            Test::Next(_, Who::Node(name)) => Subject::parse(name).map(Answer::Thing),
            _ => verdict.subject.map(Answer::Thing),
        };
        let wrong = || fault(format!("The run does not bear this answer out. {}", verdict.found), stated.place.clone());
        answer.filter(|_| verdict.is_met).ok_or_else(wrong)
    }

    pub fn fill(&self, template: &Template, before: &Self) -> Result<Prose, Problem> {
        let span = |piece: &Piece| match piece {
            Piece::Ready(span) => Ok(span.clone()),
            Piece::Name(name) => Ok(Span::Name(name.clone(), self.tint(name, &template.place)?)),
            Piece::Figure(figure) => {
                let run = if figure.is_before { before } else { self };
                Ok(Span::Figure(run.figure(figure).unwrap_or_else(|| "none".into())))
            }
        };
        template.paragraphs.iter().map(|pieces| pieces.iter().map(span).collect()).collect()
    }

    fn figure(&self, figure: &Figure) -> Option<String> {
        let verdict = Some(self.verdict(&figure.stated)).filter(|verdict| verdict.is_met)?;
        match verdict.subject {
            _ if figure.is_time => Some(clock(verdict.moment.at)),
            Some(Subject::Container { app, number, .. }) => {
                Some(format!("{} #{number}", self.scenario.apps.get(app as usize)?.name))
            }
            _ => verdict.figure(&figure.stated.claim),
        }
    }

    fn tint(&self, name: &str, place: &Place) -> Result<Tint, Problem> {
        let palette = Palette::of(&self.scenario);
        let queue = palette.leaves().iter().find(|path| path.rsplit('.').next() == Some(name));
        let app = || self.scenario.apps.entries().find(|(_, app)| app.name == name).map(|(app, _)| palette.app(app));
        let unknown = || fault(format!("There is no app or coloured queue {}.", quoted(name)), place.clone());
        queue.map(|path| palette.queue(path)).or_else(app).ok_or_else(unknown)
    }
}

fn counted(claim: &Claim) -> Option<String> {
    match claim.test {
        Test::Compare(Quantity::Measure(measure), ..) => Some(measure.describe().title.into()),
        Test::Compare(Quantity::Level(level), ..) => Some(format!("{level:?}")),
        _ => None,
    }
}

fn score(Scoring { name, better, stated }: &Scoring, now: &Judged<'_>, best: &Judged<'_>) -> Option<Score> {
    let (yours, best) = (now.verdict(stated), best.verdict(stated));
    let (mine, known) = (yours.value?, best.value?);
    let share = if *better == Better::Lower { known / mine } else { mine / known };
    Some(Score {
        name: name.clone(),
        yours: yours.figure(&stated.claim)?,
        best: best.figure(&stated.claim)?,
        points: if mine == known { 100 } else { (share.min(9.99) * 100.0) as u32 },
    })
}
