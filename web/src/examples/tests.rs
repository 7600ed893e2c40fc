//! Each example shows what its description says.

mod trials;

use headroom_analysis::Recording;
use headroom_analysis::view::{Direction, Locality, Moment, Query, Stride, Subject};

use self::Claim::*;
use super::*;

#[derive(Clone, Copy, Debug)]
enum Claim {
    /// In this second, some caption has these words.
    Says(u64, &'static str),
    /// At the end of this second, an app's containers add up to so many GB.
    Holds(u64, &'static str, i64),
    /// At the end of this second, so many containers are node-local, rack-local and off-switch.
    Near(u64, [u64; 3]),
    /// Over the whole run: all of them, and the wasted ones.
    Kills(u64, u64),
    Marks(u64),
    KillableEvents(u64),
    /// In GB·s.
    LostWork(u64),
}

const CLAIMS: &[(&str, &[Claim])] = &[
    ("Multi-node placement", &[Says(0, "Multi-node placement picks n1"), Holds(10, "etl", 15)]),
    (
        "A reserved node blocks the rest",
        &[Says(5, "The last one tried, n2"), Holds(55, "report", 0), Holds(70, "report", 2)],
    ),
    ("App priorities", &[Holds(30, "hotfix", 32), Holds(30, "report", 0)]),
    ("Queue priorities", &[Holds(10, "serve", 24), Holds(10, "etl", 8)]),
    ("Size-based weight", &[Holds(20, "huge", 28), Holds(20, "small", 20)]),
    ("User weights", &[Holds(40, "etl", 26), Holds(40, "report", 6)]),
    ("Queue mappings", &[Says(0, "mapped by rule 1"), Says(8, "mapped by rule 2"), Holds(30, "report", 5)]),
    ("Mapping rules in JSON", &[Says(8, "rule 1 gives it no queue"), Says(16, "mapped by rule 3")]),
    ("Who may submit", &[Says(10, "no ACL lets bo submit"), Holds(30, "report", 11)]),
    ("A queue for each user", &[Says(10, "which is created for it")]),
    ("A guarantee for the first two users", &[Says(12, "which is created for it")]),
    ("Two apps at a time", &[Holds(30, "index", 0), Holds(40, "index", 9)]),
    ("Lifetimes", &[Holds(40, "query", 0), Holds(75, "scan", 0)]),
    ("Capacities as weights", &[Holds(10, "report", 4), Holds(10, "etl", 8), Holds(10, "serve", 20)]),
    (
        "Capacities as amounts",
        &[Holds(15, "serve", 24), Holds(15, "etl", 8), Holds(35, "serve", 26), Holds(35, "etl", 10)],
    ),
    (
        "Amounts, percentages and weights together",
        &[
            Holds(15, "serve", 8),
            Holds(15, "etl", 12),
            Holds(15, "report", 4),
            Holds(40, "serve", 8),
            Holds(40, "etl", 20),
            Holds(40, "train", 12),
        ],
    ),
    ("A refresh splits a queue", &[Says(12, "stopped"), Says(40, "makes a parent of data"), Holds(55, "train", 8)]),
    ("Trading a reservation", &[Says(32, "train gives up its reservation on n2, to take room on n3")]),
    ("Preempting by queue priority", &[Holds(20, "etl", 24), Says(21, "for a queue of higher priority")]),
    (
        "A reservation that moves",
        &[Says(21, "off n1, to move it to n2"), Says(39, "alert gets the 6 GB that it reserved")],
    ),
    ("Clearing a reserved node, eager", &[Says(21, "to make room for a reservation"), Holds(40, "query", 8)]),
    ("Balancing above guarantee, eager", &[Says(6, "to even out"), Holds(110, "early", 10), Holds(110, "late", 10)]),
    ("Inside a queue, by user", &[Says(12, "for another app in shared"), Holds(40, "etl", 18)]),
    ("Inside a queue, by app priority", &[Says(12, "for another app in shared"), Holds(40, "hotfix", 12)]),
    ("Observe only", &[Says(12, "no new mark and no kill"), Holds(70, "report", 0), Holds(80, "report", 16)]),
    ("GPUs", &[Says(1, "train gets 4 GB and 1 gpu"), Holds(25, "train", 17), Holds(25, "etl", 17)]),
    ("An exclusive label", &[Holds(19, "etl", 24), Holds(25, "train", 16)]),
    (
        "A borrowed label",
        &[Says(6, "borrows this node"), Holds(19, "etl", 40), Holds(40, "etl", 24), Holds(40, "train", 16)],
    ),
    ("Node attributes", &[Holds(14, "index", 16), Holds(25, "backup", 12)]),
    ("A node is lost", &[Says(20, "n3 is lost. That releases 3 containers"), Says(20, "etl gets 2 GB")]),
    ("Nodes are added", &[Says(20, "2 nodes join the cluster"), Holds(19, "etl", 12), Holds(30, "etl", 22)]),
    ("A refresh turns preemption on", &[Says(30, "turns preemption on. A round marks"), Says(45, "It is killed")]),
    (
        "A refresh adds a queue",
        &[Says(10, "there is no queue ml"), Says(20, "adds the queue ml"), Holds(30, "train", 16)],
    ),
    ("A refused refresh", &[Says(15, "add up to 125"), Holds(29, "report", 10), Holds(35, "report", 16)]),
    ("MapReduce", &[Says(17, "must wait for the maps")]),
    ("An executor pool", &[Says(27, "its pool keeps its work"), Holds(30, "spark", 16)]),
    ("Handing back", &[Says(13, "rather than wait for it to be killed"), Holds(16, "report", 16)]),
    ("Guaranteed, fitting, and still waiting", &[Says(11, "is guaranteed and fits"), Says(61, "n1 starts query")]),
    ("The eleventh opportunistic container", &[Says(4, "scan #11 is refused on n1, as the line is full at 10")]),
    ("The part of the patch that was undone", &[Says(1, "must wait on n1 until it fits"), Holds(20, "etl", 12)]),
    (
        "Full, but idle",
        &[Says(10, "room that is unused"), Says(12, "last sample read 25% of memory"), Holds(20, "scan", 16)],
    ),
    (
        "The owner wakes up",
        &[
            Says(20, "its real use was low"),
            Says(33, "samples 95% memory use, above 80%. It evicts"),
            Holds(40, "scan", 8),
        ],
    ),
    ("A burst of CPU", &[Says(39, "100% CPU use, above 80% for 3 samples")]),
    ("Out of memory between samples", &[Says(31, "its containers need 140%"), Holds(32, "scan", 0)]),
    ("Overtaken in the slack", &[Says(31, "query #1 is guaranteed but does not fit"), Holds(60, "query", 0)]),
    ("Balancing that never kills", &[Says(6, "to even out"), Holds(400, "early", 14)]),
    ("An overfull node", &[Says(27, "overfills the node")]),
    (
        "Two selectors overshoot",
        &[Says(12, "to make room for a reservation"), Says(12, "is over its ideal share"), Holds(27, "etl", 8)],
    ),
];

fn all() -> impl Iterator<Item = &'static str> {
    GROUPS.iter().flat_map(|group| group.examples).copied()
}

fn at(moment: Moment) -> Query {
    Query { moment, ..Query::default() }
}

/// At the second's first millisecond, and at each of its decisions.
fn captions(recording: &mut Recording, second: u64) -> Vec<String> {
    let start = (second * 1000).checked_sub(1).map(Moment::end_of).unwrap_or_default();
    let steps =
        std::iter::successors(Some(start), |&from| recording.step(at(from), Stride::Decision, Direction::Forward));
    let moments: Vec<_> = steps.skip(1).take_while(|moment| moment.at / 1000 == second).collect();
    let moments = moments.into_iter().chain([Moment::end_of(second * 1000)]);
    moments.map(|moment| recording.frame(at(moment)).caption.text.to_string()).collect()
}

fn gigabytes(recording: &mut Recording, second: u64, app: &str) -> i64 {
    let moment = Moment::end_of(second * 1000 + 999);
    let mut cluster = recording.frame(at(moment)).cluster;
    for column in cluster.racks.iter().flat_map(|rack| &rack.columns) {
        let opened = Query { selection: Some(Subject::Node(column.id)), ..at(moment) };
        cluster.nodes.extend(recording.frame(opened).cluster.nodes);
    }
    let blocks = cluster.nodes.iter().flat_map(|node| &node.containers);
    blocks.filter(|block| block.app == app).map(|block| block.size).sum::<i64>() / 1024
}

fn localities(recording: &mut Recording, second: u64) -> [u64; 3] {
    let sections = recording.frame(at(Moment::end_of(second * 1000 + 999))).details.sections;
    Locality::ALL.map(|locality| {
        let row =
            sections.iter().flat_map(|section| &section.rows).find(|row| row.label.to_string() == locality.title());
        row.map_or(0, |row| row.value.to_string().parse().unwrap())
    })
}

fn record(text: &str) -> Recording {
    let mut recording = Recording::new(headroom_scenario::load(text).into_result().unwrap().into());
    while !recording.extend(1000) {}
    recording
}

/// Each claim that is false, with what is so instead.
fn broken(text: &str, claims: &[Claim]) -> Vec<String> {
    fn unless<T: PartialEq + std::fmt::Debug>(found: T, wanted: T) -> Option<String> {
        (found != wanted).then(|| format!("{found:?}"))
    }
    let mut recording = record(text);
    let summary = recording.summary();
    let fault = |&claim: &Claim| {
        let instead = match claim {
            Says(second, words) => {
                Some(captions(&mut recording, second).join(" | ")).filter(|said| !said.contains(words))
            }
            Holds(second, app, wanted) => unless(gigabytes(&mut recording, second, app), wanted),
            Near(second, wanted) => unless(localities(&mut recording, second), wanted),
            Kills(all, wasted) => unless((summary.kills, summary.wasted_kills), (all, wasted)),
            Marks(wanted) => unless(summary.marks, wanted),
            KillableEvents(wanted) => unless(summary.killable_events, wanted),
            LostWork(wanted) => unless(summary.lost_work.round() as u64, wanted),
        };
        instead.map(|instead| format!("{}: {claim:?}, but {instead}", title(text)))
    };
    claims.iter().filter_map(fault).collect()
}

#[test]
fn every_example_describes_itself_and_has_only_the_warnings_that_it_is_about() {
    for text in all() {
        let loaded = headroom_scenario::load(text);
        assert!(loaded.scenario.is_some(), "{text}");
        assert_eq!(
            loaded.problems.len(),
            usize::from(
                ["A refused refresh", "Will this file even load?", "Two users get less than they should"]
                    .contains(&title(text))
            ),
            "{text}{:?}",
            loaded.problems
        );
        assert_ne!(title(text), title(""), "{text}");
        assert!(description(text).ends_with('.'), "{text}");
    }
    assert_eq!(headroom_scenario::load(BLANK).problems, []);
}

#[test]
fn no_example_has_a_dead_queue_or_an_idle_value() {
    let is_advised = |text: &&str| {
        let (checked, cluster) = crate::document::Checked::of(text.to_string().into());
        checked.advised(&cluster.unwrap(), &checked).problems.len() > checked.problems.len()
    };
    assert_eq!(all().filter(is_advised).map(title).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_examples_show_what_they_promise() {
    let text = |name: &str| all().find(|text| title(text) == name).expect(name);
    let faults: Vec<_> = CLAIMS.iter().flat_map(|&(name, claims)| broken(text(name), claims)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
