//! Each value of an example's switch makes the difference that it is said to.

use headroom_analysis::view::{Direction, Locality, Moment, Stride, Subject};
use headroom_scenario::rule;

use super::Claim::{self, *};
use super::{all, at, broken, captions, record};
use crate::examples::{PRESET, Trial, debates, description, hint, title};

/// A list of claims for each value, in the trial's order.
#[rustfmt::skip]
const DIFFERENCES: &[(&str, &[&[Claim]])] = &[
    ("Scattered victims, lazy", &[
        &[Kills(0, 0), Holds(179, "query", 0)],
        &[Kills(4, 0), Says(21, "to clear n1 for query’s 4 GB"), Says(37, "query gets the 4 GB that it was promised")],
    ]),
    ("Scattered victims, eager", &[
        &[Kills(4, 4), Holds(60, "query", 0)],
        &[Kills(4, 0), Says(36, "only in the step that gives query its 4 GB on n1"), Says(36, "A round clears n1"), Holds(36, "query", 4)],
    ]),
    ("Eight small or one large", &[&[Kills(8, 0), Holds(40, "query", 8)], &[Kills(1, 0), Holds(40, "query", 8)]]),
    ("Victims on the wrong rack, eager", &[&[Kills(36, 32), Holds(60, "query", 0)], &[Kills(4, 0), Holds(60, "query", 4)]]),
    ("Victims on the wrong rack, lazy", &[&[Kills(0, 0), Holds(60, "query", 0)], &[Kills(4, 0), Holds(60, "query", 4)]]),
    ("Too big to preempt", &[&[Marks(0)], &[Kills(1, 0), Holds(40, "query", 8)]]),
    ("Balancing and the gate", &[&[Kills(0, 0), Holds(110, "late", 6)], &[Holds(110, "early", 10), Holds(110, "late", 10)]]),
    ("Balancing as in 2.8", &[&[Holds(110, "early", 14)], &[Holds(30, "early", 13), Holds(110, "late", 10)]]),
    ("Eight victims on one node", &[&[Says(37, "Eight killable")], &[Marks(8), Kills(0, 0)]]),
    ("A parent at its maximum", &[&[Says(28, "n2 heartbeats. One killable")], &[Says(27, "as p was over its maximum"), Says(28, "n1 heartbeats, and second gets")]]),
    ("The draft’s test of parents", &[&[Holds(60, "second", 2)], &[Holds(60, "second", 0)]]),
    ("Starved by a user limit", &[&[Kills(2, 0)], &[Kills(33, 25)]]),
    ("Repeated marks", &[&[KillableEvents(4)], &[KillableEvents(196)]]),
    ("Clearing a reserved node, lazy", &[&[Holds(40, "query", 8)], &[Marks(0)]]),
    ("One user’s two apps", &[&[Holds(100, "new", 0)], &[Holds(100, "old", 10), Holds(100, "new", 10)]]),
    ("Stale marks", &[
        &[Marks(2), Holds(242, "second", 2)],
        &[Says(60, "spares 2 containers"), Says(240, "A round marks"), Holds(242, "second", 0), Holds(257, "second", 2)],
    ]),
    ("No room to reserve", &[&[Holds(170, "query", 0)], &[Holds(60, "query", 4)]]),
    ("A reservation shuts its own gate", &[&[Marks(14), Kills(0, 0)], &[Kills(8, 0), Holds(60, "query", 8)]]),
    ("Balancing that never kills", &[&[Kills(0, 0)], &[Kills(2, 0), Says(306, "It is killed")]]),
    ("An overfull node", &[&[Holds(100, "low", 10)], &[Holds(100, "low", 6), Holds(100, "high", 4)]]),
    ("Two selectors overshoot", &[&[Marks(2)], &[Marks(1)]]),
    ("Victims that pay nothing", &[&[Kills(4, 4), Holds(59, "query", 0)], &[Kills(2, 0), Holds(30, "query", 4)]]),
    ("Who pays under fair", &[
        &[Holds(40, "big", 20), Holds(40, "middle", 30), Holds(40, "small", 20)],
        &[Holds(40, "big", 25), Holds(40, "middle", 25), Holds(40, "small", 20)],
    ]),
    ("Who pays under fifo", &[
        &[Holds(40, "big", 50), Holds(40, "middle", 19), Holds(40, "small", 1)],
        &[Holds(40, "big", 25), Holds(40, "middle", 25)],
        &[Holds(40, "big", 20), Holds(40, "middle", 30)],
    ]),
    ("Maps before reduces", &[&[Holds(40, "large", 25), Holds(40, "small", 10)], &[Holds(40, "large", 35), Holds(40, "small", 0)]]),
    ("A rule that loses the least work", &[&[LostWork(1171), Holds(200, "old", 12)], &[LostWork(208), Holds(200, "old", 20)]]),
    ("A trickle onto the rack", &[&[Holds(73, "scan", 79), Holds(74, "scan", 80)], &[Holds(2, "scan", 80)]]),
    ("Forty idle nodes", &[&[Says(0, "n4 heartbeats, and scan gets 1 GB, off-switch")], &[Near(1, [3, 0, 0])]]),
    ("Forty idle nodes, with a rack delay", &[&[Near(1, [3, 0, 0])], &[Near(1, [0, 0, 3])]]),
    ("A neighbour takes all three", &[
        &[Says(0, "n4 heartbeats, and scan gets 1 GB, off-switch. Hadoop books it so, but it is rack-local")],
        &[Says(0, "n2 heartbeats, and scan gets 1 GB, rack-local"), Near(1, [0, 3, 0])],
    ]),
    ("A large request, and no room near its data", &[
        &[Holds(1, "scan", 1)],
        &[Holds(32, "scan", 0), Holds(33, "scan", 1)],
        &[Holds(16, "scan", 0), Holds(17, "scan", 3)],
    ]),
    ("One rack or nothing", &[&[Holds(599, "pinned", 0)], &[Holds(5, "pinned", 2)]]),
    ("The price of distance", &[
        &[Says(0, "Its task takes 3× as long there"), Says(62, "scan finishes")],
        &[Near(1, [4, 0, 0]), Says(22, "scan finishes")],
    ]),
    ("The price of patience", &[
        &[Near(1, [4, 0, 0]), Says(35, "scan finishes")],
        &[Near(4, [4, 36, 0]), Says(14, "scan finishes")],
    ]),
    ("Expecting a rush", &[&[Kills(3, 0), Holds(85, "late", 2)], &[Marks(0), Holds(85, "late", 8)]]),
    ("Tasks that finish first", &[&[Marks(2), Kills(0, 0)], &[Marks(0), Holds(63, "query", 6)]]),
    ("Where it loses: long tasks", &[&[LostWork(6034), Holds(600, "query", 16)], &[LostWork(10970), Holds(600, "query", 2)]]),
    ("Where it loses: a brief visitor", &[&[LostWork(154)], &[LostWork(1197)]]),
    ("Where it loses: only an AM to take", &[&[Holds(60, "train", 3)], &[Marks(0), Holds(60, "train", 2)]]),
];

fn tried(name: &str, position: usize) -> String {
    let text = all().find(|text| title(text) == name).expect(name);
    let trial = Trial::of(text).expect(name);
    trial.tried(text, trial.values[position])
}

#[test]
fn one_switch_shows_each_difference() {
    let mut faults = Vec::new();
    for &text in
        [debates::LAZY_PREEMPTION, debates::QUIRKS, debates::FAIR_VICTIMS, debates::LOCALITY, PRESET].concat().iter()
    {
        let (name, positions) = DIFFERENCES.iter().find(|(name, _)| *name == title(text)).expect(text);
        assert_eq!(Trial::of(text).expect(name).values.len(), positions.len(), "{name}");
        faults.extend(positions.iter().enumerate().flat_map(|(at, claims)| broken(&tried(name, at), claims)));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_trial_opens_on_its_first_value_and_keeps_its_hint() {
    for text in all().filter(|text| text.contains("# Try:")) {
        let trial = Trial::of(text).expect(text);
        let load = |text: &str| headroom_scenario::load(text).into_result().unwrap();
        assert!(load(text) == load(&trial.tried(text, trial.values[0])), "{text}");
        let thrown = trial.tried(text, trial.values[1]);
        assert_eq!((hint(&thrown), hint(&(thrown + "\n# edited"))), (description(text), String::new()));
    }
}

#[test]
fn a_comment_that_names_no_setting_offers_nothing() {
    for line in ["Try: this", "Try: policy.nothing = a | b", "Try: nowhere.selector = a", "Try: ="] {
        assert_eq!(Trial::of(&format!("# Title\n# {line}\n")), None);
    }
}

#[test]
fn a_promised_node_names_its_request_and_its_victims() {
    let mut recording = record(&tried("Scattered victims, lazy", 1));
    let mut query = at(Moment::end_of(25_000));
    query.selection = Some(Subject::Node(0));
    let frame = recording.frame(query);
    let promised: Vec<_> = frame.cluster.nodes.iter().map(|node| Some(node.promised.as_ref()?.size)).collect();
    assert_eq!(promised, [Some(4096), None, None, None]);
    let row = &frame.details.sections.iter().find(|section| section.title == "Promised to").unwrap().rows[0];
    assert_eq!((row.label.to_string().as_str(), row.value.to_string().matches("batch #").count()), ("query’s 4 GB", 4));
    assert!(captions(&mut recording, 36).iter().any(|caption| caption.contains("makes 4 containers killable")));
    assert_eq!(recording.step(query, Stride::Kill, Direction::Forward).map(|kill| kill.at), Some(37_000));
}

#[test]
fn a_gauge_counts_missed_opportunities_against_both_thresholds() {
    let gauge = |name, position, time| {
        let delay = record(&tried(name, position)).frame(at(Moment::end_of(time))).details.delays.remove(0);
        (delay.request.to_string(), delay.missed, delay.rack_local, delay.off_switch)
    };
    assert_eq!(gauge("Forty idle nodes", 0, 0), ("scan wants 3 on n30".into(), 0, Some(40), Some(0)));
    assert_eq!(gauge("Forty idle nodes", 1, 500), ("scan wants 3 on n30".into(), 20, Some(40), Some(40)));
    assert_eq!(gauge("One rack or nothing", 0, 9000), ("pinned wants 2 on rack r2".into(), 0, Some(4), None));
    let racks = record(&tried("Forty idle nodes", 0)).frame(at(Moment::end_of(999))).cluster.racks;
    assert_eq!([0, 1].map(|node| racks[0].columns[node].farthest), [None, Some(Locality::OffSwitch)]);
}

#[test]
fn an_order_is_previewed_apart_from_the_runs_own() {
    let mut recording = record(&tried("Eight small or one large", 0));
    let mut first = |order: &str| {
        let ranking = recording.rankings(Moment::end_of(10_000), &rule::parse(order).unwrap()).remove(0);
        (ranking.count, ranking.first[0].size.clone(), ranking.first[0].keys.clone())
    };
    assert_eq!(first("hadoop"), (11, "1 GB".into(), vec![]));
    assert_eq!(first("-container.size, 2"), (11, "8 GB".into(), vec![-8.0, 2.0]));
}
