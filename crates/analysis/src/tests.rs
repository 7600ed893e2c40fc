//! Recordings as a viewer uses them. Here the journal's pages are tiny, so its window keeps moving.

use std::collections::BTreeSet;
use std::sync::Arc;

use headroom_scenario::Scenario;
use headroom_scheduler::{ContainerEvent, Decision};
use headroom_sim::{Entry, Simulation};

use crate::Recording;
use crate::view::Direction::{Back, Forward};
use crate::view::{Amount, Axis, BlockState, Direction, Frame, Moment, Query, Stride, Subject};

const OPENING: &str = include_str!("../../../web/examples/scattered-marks.toml");
const EVENTFUL: &str = include_str!("../../../tests/browser/files/eventful.toml");
const RECLAIMING: &str = include_str!("../../../tests/hadoop/node-queues/reclaiming.toml");
const PROMOTION: &str = include_str!("../../../tests/hadoop/node-queues/promotion.toml");
const PAUSING: &str = include_str!("../../../tests/hadoop/node-queues/pausing.toml");
const LAZY_KILL: Moment = Moment::end_of(126_800);
const RESERVATION: Subject = Subject::Container { app: 3, attempt: 1, number: 3 };

fn scenario(text: &str) -> Arc<Scenario> {
    Arc::new(headroom_scenario::load(text).into_result().unwrap())
}

fn record(text: &str) -> Recording {
    let mut recording = Recording::new(scenario(text));
    while !recording.extend(100) {}
    recording
}

fn at(moment: Moment) -> Query {
    Query { moment, ..Query::default() }
}

fn selecting(subject: Subject, moment: Moment) -> Query {
    Query { selection: Some(subject), ..at(moment) }
}

fn walk(recording: &mut Recording, stride: Stride, direction: Direction) -> Vec<Moment> {
    let start = if direction == Forward { Moment::default() } else { Moment::end_of(u64::MAX) };
    std::iter::successors(Some(start), |&from| recording.step(at(from), stride, direction)).skip(1).collect()
}

/// The captions of the next steps, with their times.
fn captions(recording: &mut Recording, mut query: Query, stride: Stride, steps: usize) -> Vec<String> {
    let next = |_| {
        query.moment = recording.step(query, stride, Forward).unwrap();
        let caption = recording.frame(query).caption;
        format!("{} {}", crate::units::clock(caption.at), caption.text)
    };
    (0..steps).map(next).collect()
}

#[test]
fn a_lazy_kill_reads_as_one_decision_with_its_arithmetic() {
    let frame = record(OPENING).frame(selecting(RESERVATION, LAZY_KILL));
    let caption = "n9 heartbeats. Two killable index containers die, and train gets 6 GB.";
    assert_eq!(frame.caption.text.to_string(), caption);

    let [_, n2, _, _, n5, _, _, _, n9, _] = frame.cluster.nodes.as_slice() else { panic!("ten nodes") };
    assert!(n9.is_beating);
    assert_eq!(n9.just_killed.iter().map(|block| block.number).collect::<BTreeSet<_>>(), [16, 23].into());
    assert_eq!(n9.kill_callout.as_ref().unwrap().arithmetic, "2 GB free + 4 GB killable = 6 GB");
    assert_eq!(n9.containers.last().unwrap().state, BlockState::New);
    assert_eq!(n5.containers.last().unwrap().state, BlockState::Marked { left: 11_200, wait: 15_000 });
    assert_eq!(n2.reservation_callout.as_ref().unwrap().title, "3 GB short");

    let bars = frame.partitions[0].bars.iter();
    let figures =
        bars.map(|bar| [bar.used, bar.pending, bar.guarantee, bar.ideal.unwrap()].map(|mb| (mb + 512) / 1024));
    assert_eq!(figures.collect::<Vec<_>>(), [[129, 30, 64, 98], [11, 15, 40, 30], [20, 18, 56, 32]]);
}

#[test]
fn a_kill_stays_in_the_picture_only_while_it_lingers() {
    let mut recording = record(OPENING);
    let mut lifted = |linger| {
        let frame = recording.frame(Query { linger, ..at(Moment::end_of(126_850)) });
        frame.cluster.nodes[8].just_killed.len()
    };
    assert_eq!([0, 49, 50].map(&mut lifted), [0, 0, 2]);
}

#[test]
fn heartbeats_and_rounds_have_captions_even_when_they_decide_nothing() {
    let mut recording = record(OPENING);
    let heartbeats = [
        "2:03 n1 heartbeats with 2 GB killable and none free. Nothing is placed.",
        "2:03.1 n2 heartbeats, and stays reserved for train #3.",
        "2:03.2 n3 heartbeats with 1 GB free, and nothing is placed.",
    ];
    assert_eq!(captions(&mut recording, at(Moment::end_of(122_950)), Stride::Heartbeat, 3), heartbeats);
    let of_selected_node = [
        "2:07.1 n2 heartbeats, and stays reserved for train #3.",
        "2:08.1 n2 heartbeats, and stays reserved for train #3.",
    ];
    assert_eq!(
        captions(&mut recording, selecting(Subject::Node(1), LAZY_KILL), Stride::Heartbeat, 2),
        of_selected_node
    );
    let rounds = [
        "1:57 A preemption round passes, with no new mark and no kill.",
        "2:00 A preemption round makes 2 containers killable.",
        "2:03 A preemption round marks 1 container.",
        "2:06 A preemption round marks 2 containers.",
    ];
    assert_eq!(captions(&mut recording, at(Moment::end_of(116_000)), Stride::Round, 4), rounds);
}

#[test]
fn steps_find_every_kill_and_retrace_themselves() {
    for text in [OPENING, EVENTFUL] {
        let (mut recording, mut log) = (record(text), Vec::<Entry>::new());
        Simulation::new(scenario(text)).run(&mut log);
        let is_kill = |entry: &&Entry| matches!(entry.decision, Decision::Container(ContainerEvent::Kill(_), _));

        let mut kills = walk(&mut recording, Stride::Kill, Forward);
        let lifted = |&moment: &Moment| -> usize {
            recording.frame(at(moment)).cluster.nodes.iter().map(|node| node.just_killed.len()).sum()
        };
        assert!(!kills.is_empty());
        assert_eq!(kills.iter().map(lifted).sum::<usize>(), log.iter().filter(is_kill).count());
        kills.reverse();
        assert_eq!(walk(&mut recording, Stride::Kill, Back), kills);

        let mut decisions = walk(&mut recording, Stride::Decision, Forward);
        let mut back = walk(&mut recording, Stride::Decision, Back);
        assert_eq!(back.pop(), Some(Moment::default()));
        decisions.retain(|moment| moment.at <= back[0].at);
        back.reverse();
        assert_eq!(back, decisions[..back.len()]);
        assert!(decisions.len() - back.len() <= 1);
    }
}

#[test]
fn what_is_drawn_on_the_nodes_is_what_the_queues_hold() {
    for (text, axis) in [(OPENING, Axis::Memory), (EVENTFUL, Axis::Memory), (EVENTFUL, Axis::Vcores)] {
        let mut recording = record(text);
        for moment in walk(&mut recording, Stride::Decision, Forward) {
            let Frame { cluster, partitions, .. } = recording.frame(Query { axis, ..at(moment) });
            let blocks = cluster.nodes.iter().flat_map(|node| node.containers.iter().chain(&node.reservation));
            let top_bars = partitions.iter().flat_map(|partition| &partition.bars).filter(|bar| bar.depth == 0);
            let held: Amount = top_bars.map(|bar| bar.used).sum();
            assert_eq!(blocks.map(|block| block.size).sum::<Amount>(), held, "at {moment:?}");
        }
    }
}

#[test]
fn anything_can_be_selected_at_any_moment() {
    let mut recording = record(EVENTFUL);
    let per_app = |app| {
        let containers = [1, 2, 9].map(|number| Subject::Container { app, attempt: 1, number });
        containers.into_iter().chain([Subject::App(app), Subject::Task { app, group: 0, index: 0 }])
    };
    let places = (0..6).flat_map(|index| [Subject::Node(index), Subject::Rack(index), Subject::Queue(index)]);
    let subjects: Vec<Subject> = (0..5).flat_map(per_app).chain(places).collect();
    for moment in walk(&mut recording, Stride::Decision, Forward) {
        for &subject in &subjects {
            let frame = recording.frame(selecting(subject, moment));
            assert_eq!(frame.selection, Some(subject));
            assert!(frame.details.headline.to_string().ends_with('.'), "{subject} at {moment:?}");
        }
    }
}

#[test]
fn a_link_to_what_is_not_there_shows_the_end_and_no_selection() {
    let mut recording = record(OPENING);
    let end = Moment::end_of(recording.timeline().end);
    for text in ["a5", "n11", "r11", "q4", "t3.0.5", "t3.1.0", "c4294967295.1.1"] {
        let frame = recording.frame(selecting(Subject::parse(text).unwrap(), Moment::end_of(u64::MAX)));
        assert_eq!((frame.moment, frame.selection, frame.details.title.as_str()), (end, None, "This run"));
    }
}

#[test]
fn an_empty_scenario_has_a_frame_and_nowhere_to_step() {
    let mut recording = record("nodes = []\napps = []");
    assert_eq!(recording.frame(Query::default()).details.headline.to_string(), "It has no apps.");
    for stride in [Stride::Decision, Stride::Heartbeat, Stride::Round, Stride::Kill] {
        assert_eq!([Forward, Back].map(|direction| recording.step(Query::default(), stride, direction)), [None; 2]);
    }
}

#[test]
fn a_frame_holds_only_what_its_scale_shows() {
    let sizes = |nodes: u32, selection| {
        let text = format!("duration = \"1s\"\napps = []\n[[nodes]]\ncount = {nodes}");
        let cluster = record(&text).frame(Query { selection, ..Query::default() }).cluster;
        (cluster.tiles.len(), cluster.racks.iter().map(|rack| rack.columns.len()).sum::<usize>(), cluster.nodes.len())
    };
    assert_eq!([12, 13, 240, 5000].map(|nodes| sizes(nodes, None)), [(0, 0, 12), (0, 13, 0), (0, 240, 0), (42, 0, 0)]);
    assert_eq!(sizes(5000, Some(Subject::Rack(0))), (42, 120, 0));
    assert_eq!(sizes(5000, Some(Subject::Node(4999))), (42, 80, 1));
}

#[test]
fn a_crowded_node_merges_an_apps_containers_but_for_the_selected_one() {
    let text = "duration = \"5m\"\n[[nodes]]\nmemory = \"1TB\"\n[[apps]]\nname = \"a\"\n[[apps.tasks]]\ncount = 200";
    let query = selecting(Subject::Container { app: 0, attempt: 1, number: 50 }, Moment::end_of(300_000));
    let frame = record(text).frame(query);
    let blocks = frame.cluster.nodes[0].containers.iter().map(|block| (block.number, block.count, block.size / 1024));
    assert_eq!(blocks.collect::<Vec<_>>(), [(1, 1, 1), (2, 199, 199), (50, 1, 1)]);
}

#[test]
fn words_keep_to_memory_when_the_scheduler_ignores_vcores() {
    let frame = record(OPENING).frame(Query { axis: Axis::Vcores, ..selecting(RESERVATION, LAZY_KILL) });
    assert!(frame.is_axis_ignored);
    assert_eq!((frame.cluster.nodes[1].size, &frame.cluster.nodes[1].reservation_callout), (8, &None));
    assert_eq!(
        frame.details.headline.to_string(),
        "Its reservation on n2 is 3 GB short, and nothing there is killable."
    );
}

#[test]
fn an_eviction_reads_as_one_decision_and_is_no_kill() {
    let mut recording = record(RECLAIMING);
    let timeline = recording.timeline();
    assert_eq!((timeline.kills.len(), timeline.evictions.iter().map(|burst| burst.count).sum()), (0, 6));
    let Frame { caption, cluster, .. } = recording.frame(at(timeline.evictions[0].first));
    assert_eq!(
        caption.text.to_string(),
        "report #2 is guaranteed but does not fit. n2 evicts scan #16 and scan #12 to start it."
    );
    let gone: Vec<_> = cluster.nodes.iter().flat_map(|node| &node.just_killed).map(|block| block.state).collect();
    assert_eq!(gone, [BlockState::Evicted; 2]);
}

#[test]
fn a_node_with_a_line_never_looks_overfull_and_all_on_it_can_be_selected() {
    for text in [RECLAIMING, PROMOTION, PAUSING] {
        let mut recording = record(text);
        for moment in walk(&mut recording, Stride::Decision, Forward) {
            for node in recording.frame(at(moment)).cluster.nodes {
                assert!(node.containers.iter().map(|block| block.size).sum::<Amount>() <= node.size, "at {moment:?}");
                for block in node.line.unwrap().first.iter().chain(&node.just_killed).chain(node.containers.last()) {
                    let details = recording.frame(selecting(block.subject, moment)).details;
                    assert!(details.headline.to_string().ends_with('.'), "{} at {moment:?}", block.subject);
                    assert_eq!(details.status.unwrap() == "Paused", block.state == BlockState::Paused);
                }
            }
        }
    }
}

#[test]
fn created_queues_are_told_of_when_they_stop_a_refresh_and_when_they_expire() {
    let text = r#"
        duration = "60s"
        nodes = [{ count = 1 }]
        queues.root."auto-queue-creation-v2.enabled" = true
        queues."root.a".capacity = "1w"
        scheduler."auto-queue-creation-v2.queue-expiration-time" = 10
        preemption.enabled = true
        events = [{ at = "2500ms", set.queues."root.a".capacity = 100 }]
        apps = [
          { name = "brief", queue = "root.bo", tasks = [{ duration = "5s" }] },
          { name = "late", queue = "a", submit = "50s", tasks = [{ duration = "5s" }] },
        ]
        hadoop."yarn.resourcemanager.scheduler.monitor.policies" = "#;
    let mut recording = record(&format!("{text}\"{}\"", headroom_scenario::DELETION_POLICY));
    let mut caption = |time| recording.frame(at(Moment::end_of(time))).caption.text.to_string();
    assert!(
        caption(2500).starts_with("Hadoop refuses a refresh. In legacy mode, root creates queues"),
        "{}",
        caption(2500)
    );
    assert_eq!(caption(25_000), "The created queue bo has been idle, and is removed.");
    assert_eq!(recording.timeline().events[0].name, "refresh refused");
}
