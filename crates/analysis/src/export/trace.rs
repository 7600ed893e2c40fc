//! The Trace Event Format, which Perfetto opens: a process for each node, and a slice for each container.
//!
//! The slices of one thread must nest, so containers that overlap get threads of their own.

use std::fmt::{Arguments, Write};

use headroom_scenario::Scenario;
use headroom_scheduler::{AppId, Container, ContainerEvent, Decision, Id, Millis, NodeId, QueueId, Table};
use headroom_sim::log::event_name;
use headroom_sim::{Entry, State};

use crate::lives::{Lives, Rows};

/// Holds the queues' counters and the apps' events. Every other process and thread takes the next number.
const CLUSTER: Track = Track { process: 1, thread: 1 };

pub(super) struct Trace {
    pub text: String,
    /// As the insides of JSON strings.
    app_names: Table<AppId, String>,
    lives: Lives<(NodeId, u32)>,
    nodes: Table<NodeId, Process>,
    last_number: u32,
    /// By queue, the use in MB that was last written.
    counted: Vec<i64>,
}

#[derive(Clone, Default)]
struct Process {
    number: u32,
    rows: Rows,
    threads: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Track {
    process: u32,
    thread: u32,
}

fn escaped(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

impl Trace {
    pub fn new(scenario: &Scenario) -> Self {
        let start = r#"{"displayTimeUnit":"ms","traceEvents":[
{"ph":"M","pid":1,"tid":1,"ts":0,"name":"process_name","args":{"name":"Queues and apps"}}"#;
        Self {
            text: start.to_owned(),
            app_names: scenario.apps.iter().map(|app| escaped(&app.name)).collect(),
            lives: Lives::new(scenario.nodes.len()),
            nodes: scenario.nodes.iter().map(|_| Process::default()).collect(),
            last_number: CLUSTER.thread,
            counted: Vec::new(),
        }
    }

    pub fn record(&mut self, state: State<'_>, entry: &Entry) {
        let word = event_name(&entry.decision);
        match &entry.decision {
            Decision::App(_, app) => {
                let name = &self.app_names[*app];
                put(&mut self.text, 'i', CLUSTER, entry.at, format_args!(r#""s":"t","name":"{word} {name}""#));
            }
            Decision::Container(event, container) => {
                self.follow(state, word, *event, container);
                self.count(state, container.queue);
            }
        }
    }

    fn follow(&mut self, state: State<'_>, word: &str, event: ContainerEvent, container: &Container) {
        let (rows, mut is_new) = (&mut self.nodes[container.node].rows, false);
        let turn = self.lives.follow(event, container, || {
            is_new = true;
            (container.node, rows.take())
        });
        if let Some((node, row)) = turn.ended {
            self.end(state.now, (node, row), word);
            self.nodes[node].rows.give_back(row);
        }
        let Some(life) = turn.life.filter(|&life| turn.ended != Some(life)) else { return };
        let track = self.track(life);
        if !matches!(event, ContainerEvent::Reserve | ContainerEvent::Allocate { .. }) {
            return put(&mut self.text, 'i', track, state.now, format_args!(r#""s":"t","name":"{word}""#));
        }
        if !is_new {
            self.end(state.now, life, word);
        }
        let (id, size, name) = (container.id, container.size, &self.app_names[container.id.app]);
        let role = match event {
            ContainerEvent::Reserve => " reserved",
            _ if container.is_master => " AM",
            _ => "",
        };
        let fields = format_args!(
            r#""name":"{name} #{}{role}","cat":"container","args":{{"queue":"{}","attempt":{},"memory":{},"vcores":{}}}"#,
            id.number,
            escaped(&state.scheduler.queues()[container.queue].path),
            id.attempt,
            size.memory,
            size.vcores
        );
        put(&mut self.text, 'B', track, state.now, fields);
    }

    fn end(&mut self, now: Millis, life: (NodeId, u32), word: &str) {
        let track = self.track(life);
        put(&mut self.text, 'E', track, now, format_args!(r#""args":{{"end":"{word}"}}"#));
    }

    /// Names a node and a row when they are first used.
    fn track(&mut self, (node, row): (NodeId, u32)) -> Track {
        let process = &mut self.nodes[node];
        while process.threads.len() <= row as usize {
            self.last_number += 1;
            process.threads.push(self.last_number);
            process.number = process.threads[0];
            let track = Track { process: process.number, thread: self.last_number };
            if process.threads.len() == 1 {
                let fields = format_args!(r#""name":"process_name","args":{{"name":"n{}"}}"#, node.0 + 1);
                put(&mut self.text, 'M', track, 0, fields);
            }
            put(&mut self.text, 'M', track, 0, format_args!(r#""name":"thread_name","args":{{"name":"containers"}}"#));
        }
        Track { process: process.number, thread: process.threads[row as usize] }
    }

    fn count(&mut self, state: State<'_>, leaf: QueueId) {
        let queue = &state.scheduler.queues()[leaf];
        let used = queue.total(|holding| holding.used).memory;
        self.counted.resize(state.scheduler.queues().len(), 0);
        if std::mem::replace(&mut self.counted[leaf.index()], used) != used {
            let fields = format_args!(r#""name":"{}","args":{{"MB used":{used}}}"#, escaped(&queue.path));
            put(&mut self.text, 'C', CLUSTER, state.now, fields);
        }
    }

    pub fn finish(&mut self, state: State<'_>) {
        for life in self.lives.under_way().collect::<Vec<_>>() {
            self.end(state.now, life, "the run ends");
        }
        self.text.push_str("\n]}\n");
    }
}

/// The format counts in microseconds.
fn put(text: &mut String, phase: char, Track { process, thread }: Track, at: Millis, fields: Arguments<'_>) {
    _ = write!(text, ",\n{{\"ph\":\"{phase}\",\"pid\":{process},\"tid\":{thread},\"ts\":{},{fields}}}", at * 1000);
}
