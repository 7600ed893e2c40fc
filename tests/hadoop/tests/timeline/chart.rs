//! The large timeline shows what the log says, and no more than a screen holds.

use headroom_analysis::chart::{Chronicle, EVENTS_PER_PAGE, Grouping, Lanes, Page, ROW_HEIGHT, Search, Viewport};
use headroom_analysis::view::{Moment, Phase, Subject};
use headroom_proof::load;
use headroom_scenario::edit::{Act, fork};
use headroom_scheduler::{ContainerEvent, Decision, Millis};
use headroom_sim::log::event_name;

use crate::{decisions, file, random_scenarios};

fn chronicle(text: &str) -> Chronicle {
    Chronicle::of(load(text).unwrap(), Millis::MAX, &|_| ())
}

fn whole(chronicle: &Chronicle, grouping: Grouping) -> Viewport {
    let lanes = Lanes { grouping, ..Lanes::default() };
    Viewport { lanes, from: 0, to: chronicle.outline().end, width: 800, top: 0, height: u32::MAX }
}

#[test]
fn every_container_has_a_bar_and_none_overlap() {
    for (seed, text) in random_scenarios(30) {
        let chronicle = chronicle(&text);
        let bars = chronicle.draw(&Viewport { width: u32::MAX, ..whole(&chronicle, Grouping::Nodes) }, None).bars;
        assert!(bars.windows(2).all(|pair| pair[0].top != pair[1].top || pair[0].to <= pair[1].from), "seed {seed}");
        for entry in decisions(&text) {
            if let Decision::Container(event @ (ContainerEvent::Finish | ContainerEvent::Kill(_)), it) = entry.decision
            {
                let bar = bars.iter().rfind(|bar| bar.subject == Some(it.id.into()) && bar.to == entry.at);
                assert_eq!(bar.map(|bar| bar.is_killed), Some(event != ContainerEvent::Finish), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_bar_goes_through_its_phases() {
    let chronicle = chronicle(&file("tests/hadoop/debates/4108-stale-mark"));
    let bars = chronicle.draw(&whole(&chronicle, Grouping::Nodes), None).bars;
    let victim = bars.iter().find(|bar| bar.is_killed).unwrap();
    let phase_at = |at| victim.stretches.iter().find(|it| (it.from..it.to).contains(&at)).map(|it| it.phase);
    assert_eq!([11_000, 12_000, 200_000].map(phase_at), [None, Some(Phase::Marked), Some(Phase::Killable)]);
}

#[test]
fn only_the_screen_is_drawn() {
    let text = "duration = \"20m\"\nnodes = [{ count = 20 }]\nqueues.\"root.default\".capacity = 100\n\
                apps = [{ name = \"a\", tasks = [{ count = 20000, duration = \"1s\" }] }]";
    let chronicle = chronicle(text);
    let view = Viewport { top: 300, height: 200, width: 100, ..whole(&chronicle, Grouping::Nodes) };
    let drawing = chronicle.draw(&view, None);
    assert!(drawing.height > 1000 && (1..6).contains(&drawing.lanes.len()));
    assert!((1..300).contains(&drawing.bars.len()), "{}", drawing.bars.len());
    assert!(drawing.bars.iter().all(|bar| (300 - ROW_HEIGHT..500).contains(&bar.top)));
    let close = chronicle.draw(&Viewport { from: 60_000, to: 70_000, ..view }, None).bars;
    assert!(
        !close.is_empty() && close.iter().all(|bar| bar.subject.is_some() && bar.to >= 60_000 && bar.from <= 70_000)
    );
}

#[test]
fn a_lane_shows_its_ghost() {
    let text = file("web/examples/scattered-marks");
    let (ghost, now) = (chronicle(&text), chronicle(&fork(&text, 60_000, &Act::KillApp("etl".into())).unwrap()));
    let mut view = Viewport { to: 120_000, width: 240, ..whole(&now, Grouping::Apps) };
    view.lanes.filter = "ETL".into();
    let [lane] = &now.draw(&view, Some(&ghost)).lanes[..] else { panic!("one app has that name") };
    assert_eq!(lane.used[..59], lane.ghost[..59]);
    assert!(lane.used[61..].iter().all(|&used| used == 0) && lane.ghost[61..].iter().all(|&used| used > 0));
}

#[test]
fn a_search_finds_what_the_log_has() {
    let text = file("web/examples/scattered-marks");
    let (mut chronicle, log) = (chronicle(&text), decisions(&text));
    let mut search = |words: &str, page| chronicle.search(&Search { words: words.into(), page });
    let kills: Vec<_> =
        log.iter().filter(|entry| event_name(&entry.decision) == "kill").map(|entry| entry.at).collect();
    assert_eq!(search("Kill", Page::Number(9)).events.iter().map(|event| event.moment.at).collect::<Vec<_>>(), kills);
    let one = search("kill index n9 #23", Page::Number(0)).events;
    assert_eq!(
        one.iter().map(|event| event.subject).collect::<Vec<_>>(),
        [Subject::Container { app: 2, attempt: 1, number: 23 }]
    );
    let last = search("", Page::Around(Moment::end_of(Millis::MAX)));
    assert_eq!((last.matches, last.page), (log.len() as u32, (log.len() as u32 - 1) / EVENTS_PER_PAGE));
    assert_eq!(search("nothing", Page::Number(0)).matches, 0);
}
