//! From a `[lesson]` table to a [`Lesson`].

use headroom_review::Better;
use headroom_review::expect::{Claim, Test, Who};
use headroom_review::tables::fault;
use headroom_scenario::edit::Document;
use headroom_scenario::{Field, LESSON, Section, quoted};
use toml_edit::Item;

use crate::lesson::Scoring;
use crate::prose::Template;
use crate::table::{self, Result, Table, claim, find, list, named, text, time};
use crate::{Choice, Control, Goal, Lesson, Positions, Question, Step, Task};

const STEP_KEYS: [&str; 6] = ["say", "set", "from", "at", "select", "claims"];
const CLICK_KEYS: [&str; 5] = ["ask", "click", "until", "then", "hints"];
const OPTION_KEYS: [&str; 6] = ["ask", "options", "answer", "until", "then", "hints"];
const GOAL_KEYS: [&str; 7] = ["goal", "controls", "most-changes", "score", "solution", "then", "hints"];

impl Lesson {
    /// `None` for a scenario that is no lesson. Only the lesson's own table is checked.
    pub fn read(text: &str) -> Result<Option<Self>> {
        let mut scenario = Document::parse(text)?;
        scenario.unset(&Field::new(Section::Top, LESSON));
        let toml = toml_edit::Document::parse(text).map_err(|error| fault(error.message(), error.span()))?;
        let Some(item) = toml.get(LESSON) else { return Ok(None) };
        let table = Table::of(item)?;
        if !headroom_scenario::has_lesson(text) {
            return Err(fault(
                "A lesson starts with a line that says `[lesson]`.",
                toml.key(LESSON).and_then(|it| it.span()),
            ));
        }
        table.allow_only(&["controls", "steps", "recap"])?;
        let mut controls: Vec<Control> = Vec::new();
        for item in table.each("controls", Ok)? {
            let control = read_control(item)?;
            if controls.iter().any(|other| other.name == control.name) {
                return Err(fault(format!("Two controls are named {}.", quoted(&control.name)), item.span()));
            }
            controls.push(control);
        }
        let steps = table.each("steps", |item| read_step(item, &controls))?;
        if steps.is_empty() {
            return Err(fault("A lesson needs at least one `[[lesson.steps]]`.", table.place.clone()));
        }
        let recap = table.each("recap", |item| Ok(table::text(item)?.into()))?;
        Ok(Some(Self { scenario, controls, steps, recap }))
    }
}

fn read_control(item: &Item) -> Result<Control> {
    let table = Table::of(item)?;
    table.allow_only(&["name", "about", "key", "choices", "start"])?;
    let keys: Vec<String> =
        list(table.need("key")?)?.into_iter().map(|key| Ok(text(key)?.into())).collect::<Result<_>>()?;
    let choice = |(name, item): (&str, &Item)| {
        let values = if keys.len() == 1 { vec![item] } else { list(item)? };
        if values.len() != keys.len() {
            return Err(fault("A choice needs one value for each of its control's keys.", item.span()));
        }
        let values = values.into_iter().map(table::value).collect::<Result<_>>()?;
        Ok(Choice { name: name.into(), values, place: item.span() })
    };
    let choices: Vec<_> = named(table.need("choices")?)?.into_iter().map(choice).collect::<Result<_>>()?;
    Ok(Control {
        name: text(table.need("name")?)?.into(),
        about: table.optional("about", text)?.unwrap_or_default().into(),
        start: table.optional("start", |item| find_choice(&choices, item))?.unwrap_or(0),
        keys,
        choices,
    })
}

fn read_step(item: &Item, controls: &[Control]) -> Result<Step> {
    let table = Table::of(item)?;
    let kinds = [("goal", &GOAL_KEYS[..]), ("click", &CLICK_KEYS), ("ask", &OPTION_KEYS)];
    let kind = kinds.into_iter().find(|(key, _)| table.get(key).is_some());
    table.allow_only(&[&STEP_KEYS[..], kind.map_or(&["ask", "goal"], |(_, keys)| keys)].concat())?;
    let defaults: Positions = controls.iter().map(|control| control.start).collect();
    let start = table.optional("set", |item| moved(&defaults, item, controls))?.unwrap_or(defaults);
    let at = time(table.need("at")?)?;
    let from = table.optional("from", time)?.unwrap_or(at);
    let task = match kind {
        None => Task::Read,
        Some(("goal", _)) => Task::Meet(read_goal(&table, &start, controls)?),
        Some(_) => Task::Predict(read_question(&table)?),
    };
    if from > at || matches!(&task, Task::Predict(question) if question.until < at) {
        return Err(fault("A step's times must go in the order `from`, `at`, `until`.", table.place.clone()));
    }
    let select = |item| table::stated(item, |who| Claim::figure(&format!("containers of {who}")));
    Ok(Step {
        say: Template::read(table.need("say")?)?,
        then: table.optional("then", Template::read)?.unwrap_or_default(),
        hints: table.each("hints", Template::read)?,
        select: table.optional("select", select)?,
        claims: table.each("claims", claim)?,
        place: table.place.clone(),
        start,
        from,
        at,
        task,
    })
}

fn read_question(table: &Table<'_>) -> Result<Question> {
    let (ask, until) = (text(table.need("ask")?)?.into(), time(table.need("until")?)?);
    if let Some(click) = table.optional("click", claim)? {
        if click.claim.is_negated || !matches!(click.claim.test, Test::Next(_, Who::Container(..) | Who::Node(_))) {
            let message = "`click` names a container or a node, as in `after 0:20, next kill is etl #12`.";
            return Err(fault(message, click.place.clone()));
        }
        return Ok(Question { ask, until, options: Vec::new(), claims: vec![click], answer: 0 });
    }
    let (options, answer) = (named(table.need("options")?)?, table.need("answer")?);
    Ok(Question {
        ask,
        until,
        answer: find("option", text(answer)?, options.iter().map(|(name, _)| *name), answer)?,
        claims: options.iter().map(|(_, item)| claim(item)).collect::<Result<_>>()?,
        options: options.iter().map(|&(name, _)| name.into()).collect(),
    })
}

fn read_goal(table: &Table<'_>, start: &[usize], controls: &[Control]) -> Result<Goal> {
    let conditions = named(table.need("goal")?)?.into_iter().map(|(name, item)| Ok((name.into(), claim(item)?)));
    let listed = table.each("controls", |item| find_control(controls, text(item)?, item))?;
    let shown: Vec<_> = (0..controls.len()).filter(|it| listed.is_empty() || listed.contains(it)).collect();
    let most_changes = table.optional("most-changes", |item| {
        let most = item.as_integer().and_then(|most| usize::try_from(most).ok()).filter(|&most| most > 0);
        most.ok_or_else(|| fault("`most-changes` is a whole number from 1.", item.span()))
    })?;
    let score = table.optional("score", read_score)?;
    let written = table.need("solution")?;
    let solution = moved(start, written, controls)?;
    let changed: Vec<_> = (0..controls.len()).filter(|&it| solution[it] != start[it]).collect();
    if changed.iter().any(|it| !shown.contains(it)) || most_changes.is_some_and(|most| changed.len() > most) {
        return Err(fault("The solution changes more than this step lets its reader change.", written.span()));
    }
    Ok(Goal { conditions: conditions.collect::<Result<_>>()?, controls: shown, most_changes, score, solution })
}

fn read_score(item: &Item) -> Result<Scoring> {
    let [(name, item)] = named(item)?[..] else { return Err(fault("A goal has only one score.", item.span())) };
    let stated = table::stated(item, Claim::figure)?;
    let better = stated.claim.metric().map(|it| it.measure.describe().better).filter(|&it| it != Better::Neither);
    let message = "A score is a measure of the whole run that has a better direction, such as `lost-work`.";
    Ok(Scoring { name: name.into(), better: better.ok_or_else(|| fault(message, item.span()))?, stated })
}

/// `item` is a table such as `{ Preemption = "Lazy" }`.
fn moved(from: &[usize], item: &Item, controls: &[Control]) -> Result<Positions> {
    let mut positions = from.to_vec();
    for (name, choice) in named(item)? {
        let control = find_control(controls, name, choice)?;
        positions[control] = find_choice(&controls[control].choices, choice)?;
    }
    Ok(positions)
}

fn find_control(controls: &[Control], name: &str, item: &Item) -> Result<usize> {
    find("control", name, controls.iter().map(|control| control.name.as_str()), item)
}

fn find_choice(choices: &[Choice], item: &Item) -> Result<usize> {
    find("choice", text(item)?, choices.iter().map(|choice| choice.name.as_str()), item)
}
