use super::*;
use crate::document::loading::LONGEST_LIGHT_TEXT;

fn long(duration: &str) -> Text {
    format!("duration = {duration}\n#{}\n", "-".repeat(LONGEST_LIGHT_TEXT)).into()
}

fn typed(duration: &str) -> Action {
    Action::Type(long(duration), Gesture::begin())
}

fn loaded(duration: &str, leaps: u32) -> Action {
    Action::Loaded(Checked::of(long(duration)), leaps)
}

/// Whether the text is pending, whether it has mistakes, and the duration in the picture.
fn after(actions: impl IntoIterator<Item = Action>) -> (bool, bool, u64) {
    let start = Rc::new(Workspace::new(Opened { text: long("1"), ..Opened::default() }));
    let end = actions.into_iter().fold(start, Reducible::reduce);
    assert!(end.checked.text == end.revision().text);
    assert!(end.checked.is_pending || end.revision().last_good == end.cluster.text);
    (end.checked.is_pending, end.checked.has_errors(), end.cluster.scenario.duration)
}

#[test]
fn a_long_text_keeps_the_picture_until_it_is_loaded() {
    assert_eq!(after([typed("2")]), (true, false, 1));
    assert_eq!(after([typed("2"), loaded("2", 0)]), (false, false, 2));
    assert_eq!(after([typed("2"), Action::LoadHere]), (false, false, 2));
    assert_eq!(after([typed("?"), loaded("?", 0)]), (false, true, 1));
}

#[test]
fn an_answer_that_an_edit_has_overtaken_gives_only_the_picture() {
    assert_eq!(after([typed("2"), typed("?"), loaded("2", 0)]), (true, false, 2));
    assert_eq!(after([typed("2"), typed("?"), loaded("2", 0), loaded("?", 0)]), (false, true, 2));
}

#[test]
fn an_answer_that_an_undo_or_an_opening_has_overtaken_is_dropped() {
    assert_eq!(after([typed("2"), Action::Undo, loaded("2", 0)]), (true, false, 1));
    assert_eq!(after([typed("2"), Action::Undo, Action::Redo, loaded("2", 2)]), (false, false, 2));
    let open = Action::open(Opened { text: long("3"), ..Opened::default() });
    assert_eq!(after([typed("2"), open, typed("4"), loaded("2", 0)]), (true, false, 3));
}

#[test]
fn a_pending_text_shows_the_earlier_problems_at_their_new_places() {
    let (before, edited) = (Checked::of("cuont = 1\nseed = 1\nsede = 2".into()).0, "cuont = 1\nseed = 100\nsede = 2");
    let shown = before.followed_by(edited.into()).advised(&Checked::of("".into()).1.unwrap(), &before);
    let marked: Vec<_> = shown.problems.iter().filter_map(|problem| Some(&edited[problem.span.clone()?])).collect();
    assert_eq!(marked, ["cuont", "sede"]);
}
