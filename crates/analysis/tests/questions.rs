//! The wording of the answer on which each of the operators' questions opens. `UPDATE=1` rewrites the snapshots.

use std::fs;
use std::path::Path;

use headroom_analysis::Recording;
use headroom_analysis::view::{Moment, opening};
use headroom_analysis::why::Report;

#[test]
fn each_question_has_the_answer_on_record() {
    let home = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut changed, mut questions) = (Vec::new(), 0);
    for entry in fs::read_dir(home.join("../../web/examples/questions")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let (at, subject) = opening(&text).unwrap();
        let scenario =
            headroom_scenario::load(&text).into_result().unwrap_or_else(|problems| panic!("{path:?}: {problems:?}"));
        let mut recording = Recording::new(scenario.into());
        while !recording.extend(10_000) {}
        let answer = Report::proven(&recording.explain(Moment::end_of(at), Some(subject)), &text).text;
        let snapshot = home.join("tests/answers").join(path.file_name().unwrap()).with_extension("txt");
        if std::env::var_os("UPDATE").is_some() {
            fs::write(&snapshot, &answer).unwrap();
        }
        if fs::read_to_string(&snapshot).ok().as_ref() != Some(&answer) {
            changed.push(format!("{snapshot:?} would now be:\n{answer}"));
        }
        questions += 1;
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
    assert_eq!(questions, fs::read_dir(home.join("tests/answers")).unwrap().count());
}
