//! Checking all that a lesson's author says against its runs.

use headroom_analysis::units::count;
use headroom_review::Better;
use headroom_review::expect::{Checked, Expectation, Run, Verdict};
use headroom_review::tables::fault;
use headroom_scenario::Problem;
use headroom_scenario::limits::LESSON_ANSWERS;

use crate::lesson::{Scoring, Stated};
use crate::prose::Template;
use crate::sheet::Judged;
use crate::{Goal, Lesson, Positions, Step, Task};

/// What is checked of one step.
struct Proof {
    step: usize,
    checked: Vec<Checked>,
}

impl Lesson {
    /// Each claim, figure and answer; that each goal is unmet at the start and met by its solution; that every way to
    /// set the controls runs; and that none beats a scored solution.
    pub fn prove(&self) -> Result<Vec<Checked>, Problem> {
        let mut proof = Proof { step: 0, checked: Vec::new() };
        for step in &self.steps {
            proof.step += 1;
            self.prove_step(step, &mut proof)?;
        }
        Ok(proof.checked)
    }

    fn prove_step(&self, step: &Step, proof: &mut Proof) -> Result<(), Problem> {
        let start = self.judge(step, &step.start, &|_| ())?;
        let solved = step.goal().map(|goal| self.judge(step, &goal.solution, &|_| ())).transpose()?;
        step.claims.iter().for_each(|stated| proof.holds("a claim", stated, &start));
        for template in [&step.say].into_iter().chain(&step.hints) {
            proof.fills(template, &start, &start)?;
        }
        proof.fills(&step.then, solved.as_ref().unwrap_or(&start), &start)?;
        if let Task::Predict(question) = &step.task {
            for (position, stated) in question.claims.iter().enumerate() {
                match position == question.answer {
                    true => proof.holds("the answer", stated, &start),
                    false => proof.fails("a wrong answer", stated, &start),
                }
            }
        }
        let Some((goal, solved)) = step.goal().zip(solved) else { return Ok(()) };
        let conditions = || goal.conditions.iter().map(|(_, stated)| stated);
        let unmet = conditions().find(|stated| !start.verdict(stated).is_met).or(conditions().next());
        unmet.into_iter().for_each(|stated| proof.fails("unmet at the start", stated, &start));
        conditions().for_each(|stated| proof.holds("met by the solution", stated, &solved));

        let answers = self.answers(step, goal)?;
        let mut meeting = Vec::new();
        for positions in &answers {
            meeting.extend(Some((positions, self.judge(step, positions, &|_| ())?)).filter(|(_, run)| run.meets(step)));
        }
        if let Some(Scoring { better, stated, .. }) = &goal.score {
            let cost = |run: &Judged<'_>| cost(*better, run.verdict(stated));
            let rival = meeting.iter().min_by(|a, b| cost(&a.1).total_cmp(&cost(&b.1)));
            let rival = rival.filter(|(_, run)| cost(run) < cost(&solved));
            let remark = match rival {
                Some((it, run)) => format!("But see {}. {}", self.describe(step, it), run.verdict(stated).found),
                None => format!("Of {}, {} meet the goal.", count(answers.len() as u64, "answer"), meeting.len()),
            };
            let best = solved.verdict(stated);
            let (is_met, found) = (best.is_met && rival.is_none(), format!("{} {remark}", best.found));
            proof.add("no answer beats the solution", stated.clone(), Verdict { is_met, found, ..best.clone() });
        }
        Ok(())
    }

    /// Every way to set the controls that the step allows.
    fn answers(&self, step: &Step, goal: &Goal) -> Result<Vec<Positions>, Problem> {
        let mut answers = vec![step.start.clone()];
        for &control in &goal.controls {
            let choices = |positions: &Positions| {
                let with = |choice| [&positions[..control], &[choice], &positions[control + 1..]].concat();
                (0..self.controls[control].choices.len()).map(with).collect::<Vec<_>>()
            };
            answers = answers.iter().flat_map(choices).filter(|positions| step.allows(positions)).collect();
            if answers.len() > LESSON_ANSWERS {
                let hint = "Give it fewer `controls`, or `most-changes`.".to_owned();
                return Err(
                    fault(format!("This goal has over {LESSON_ANSWERS} answers."), step.place.clone()).with_hint(hint)
                );
            }
        }
        Ok(answers)
    }
}

fn cost(better: Better, verdict: &Verdict) -> f64 {
    let sign = if better == Better::Lower { 1.0 } else { -1.0 };
    verdict.value.map_or(f64::INFINITY, |value| sign * value)
}

impl Proof {
    fn holds(&mut self, role: &str, stated: &Stated, run: &Judged<'_>) {
        self.add(role, stated.clone(), run.verdict(stated).clone());
    }

    fn fails(&mut self, role: &str, stated: &Stated, run: &Judged<'_>) {
        let verdict = run.verdict(stated);
        let denied = Stated { claim: stated.claim.negated(), place: stated.place.clone() };
        self.add(role, denied, Verdict { is_met: !verdict.is_met, ..verdict.clone() });
    }

    fn fills(&mut self, template: &Template, run: &Judged<'_>, before: &Judged<'_>) -> Result<(), Problem> {
        template.figures().for_each(|it| self.holds("a figure", &it.stated, if it.is_before { before } else { run }));
        run.fill(template, before).map(drop)
    }

    fn add(&mut self, role: &str, Stated { claim, place }: Stated, verdict: Verdict) {
        let expectation =
            Expectation { name: Some(format!("Step {}, {role}", self.step)), span: place, ..claim.into() };
        let broken_runs = u32::from(!verdict.is_met);
        self.checked.push(Checked { expectation, verdict, run: Run { side: 0, seed: None }, broken_runs });
    }
}
