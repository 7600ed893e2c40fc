use std::fs;
use std::path::Path;

use headroom_lessons::{Answer, Lesson, Prose, Span};

const LESSON: &str = r#"# Two at a time
duration = "2m"
nodes = [{ count = 1, memory = "8GB" }]
apps = [{ name = "etl", am = false, tasks = [{ count = 4, memory = "4GB", duration = "10s" }] }]

[lesson]

[[lesson.controls]]
name = "Nodes"
key = "nodes.0.count"
choices = { One = 1, Two = 2, Four = 4 }

[[lesson.steps]]
at = "0:00"
say = "[etl] gets **only** {at 0:05, memory of app etl}, <b>first</b> at {time: next allocation}."
ask = "How many run?"
options = { 2 = "at 0:05, containers = 2", 4 = "at 0:05, containers = 4" }
answer = "2"
until = "0:05"

[[lesson.steps]]
at = "0:05"
say = "Run them all."
goal."All run" = "at 0:05, containers = 4"
score."Time to finish" = "makespan"
solution = { Nodes = "Four" }
then = "{at 0:05, containers}, not {before: at 0:05, containers}."
"#;

fn read(text: &str) -> Lesson {
    Lesson::read(text).unwrap().unwrap()
}

fn plain(prose: &Prose) -> String {
    let text = |span: &Span| match span {
        Span::Plain(it) | Span::Term(it) | Span::Code(it) | Span::Name(it, _) | Span::Figure(it) => it.clone(),
    };
    prose.iter().flatten().map(text).collect()
}

fn broken(text: &str) -> Vec<String> {
    let checked = read(text).prove().unwrap().into_iter().filter(|checked| !checked.verdict.is_met);
    checked.map(|checked| checked.expectation.name.unwrap()).collect()
}

#[test]
fn every_lesson_and_puzzle_is_proved() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/lessons");
    for (folder, least) in [(folder.join("puzzles"), 6), (folder, 14)] {
        let files: Vec<_> =
            fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).filter(|it| it.is_file()).collect();
        assert!(files.len() >= least);
        for path in files {
            assert_eq!(broken(&fs::read_to_string(&path).unwrap()), [""; 0], "{}", path.display());
        }
    }
}

#[test]
fn figures_come_from_the_run() {
    for (size, held) in [("4GB", "8 GB"), ("3GB", "6 GB")] {
        let lesson = read(&LESSON.replace("4GB", size));
        let sheet = lesson.sheet(&lesson.steps[0], &[0], &|_| ()).unwrap();
        assert_eq!(plain(&sheet.say), format!("etl gets only {held}, <b>first</b> at 0:01."));
        assert_eq!(sheet.answer, Some(Answer::Option(0)));
    }
}

#[test]
fn a_goal_is_met_and_scored_by_the_readers_run() {
    let lesson = read(LESSON);
    let [start, good, best] = [0, 1, 2].map(|it| lesson.sheet(&lesson.steps[1], &[it], &|_| ()).unwrap());
    assert!(!start.is_met && good.is_met && best.is_met);
    assert_eq!(start.checks[0].figure.as_deref(), Some("2"));
    assert_eq!(start.checks[0].counted.as_deref(), Some("Containers"));
    assert_eq!(plain(&good.then), "4, not 2.");
    assert!(good.score.unwrap().points < 100);
    assert_eq!(best.score.unwrap().points, 100);
    assert!(!lesson.scenario(&[2]).unwrap().contains("lesson"));
}

#[test]
fn what_is_untrue_is_broken() {
    assert_eq!(broken(LESSON), [""; 0]);
    let cases = [
        (r#"answer = "2""#, r#"answer = "4""#, "Step 1, the answer"),
        (r#"4 = "at 0:05, containers = 4""#, r#"4 = "at 0:05, containers > 0""#, "Step 1, a wrong answer"),
        ("next allocation", "next kill", "Step 1, a figure"),
        ("until =", "claims = [\"kills = 1\"]\nuntil =", "Step 1, a claim"),
        (r#"run" = "at 0:05, containers = 4"#, r#"run" = "kills = 0"#, "Step 2, unmet at the start"),
        (r#"run" = "at 0:05, containers = 4"#, r#"run" = "kills = 1"#, "Step 2, met by the solution"),
        (r#"Nodes = "Four""#, r#"Nodes = "Two""#, "Step 2, no answer beats the solution"),
    ];
    for (old, new, name) in cases {
        assert!(broken(&LESSON.replace(old, new)).contains(&name.to_owned()), "{name}");
    }
}

#[test]
fn a_mistake_has_its_line() {
    let long = format!("say = \"{}\"", "x".repeat(2001));
    let cases = [
        ("until =", "untill =", 19, "Unknown key `untill`"),
        ("[etl] gets", "[elt] gets", 15, "no app or coloured queue"),
        ("**only**", "**only", 15, "Nothing closes"),
        ("memory of app", "memry of app", 15, "no quantity"),
        (r#"Nodes = "Four""#, r#"Nodes = "Five""#, 26, "no choice"),
        ("nodes.0.count", "nodes.1.count", 11, "no entry"),
        ("Two = 2", "Two = 101", 21, "at most 100 nodes"),
        ("Two = 2", "Two = \"many\"", 21, "With Nodes: Two"),
        (r#"say = "Run them all.""#, &long, 23, "at most 2000 bytes"),
    ];
    for (old, new, line, words) in cases {
        let text = LESSON.replace(old, new);
        let problem = Lesson::read(&text).and_then(|lesson| lesson.unwrap().prove()).unwrap_err();
        assert!(problem.message.contains(words), "{problem}");
        assert_eq!(problem.line(&text), Some(line), "{problem}");
    }
}
