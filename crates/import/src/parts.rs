//! Nodes and apps as readers find them, and their TOML.

use std::collections::HashMap;
use std::fmt::Write;

use headroom_scenario::catalog::own;
use headroom_scenario::edit::Document;
use headroom_scenario::units::{format_size, format_time};
use toml_writer::{ToTomlKey, ToTomlValue};

use crate::found::Found;
use crate::rows::{self, Rows};

/// Sizes are in MB and times in ms. What is `None` or empty is left to its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Node {
    /// Its real name, which only [`Tasks::hosts`] is matched against. It enters no scenario.
    pub host: String,
    pub kind: NodeKind,
    /// Where its file has it, in bytes.
    pub at: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NodeKind {
    pub rack: Option<String>,
    pub memory: i64,
    pub vcores: i64,
    pub label: Option<String>,
    pub resources: Vec<(String, i64)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct App {
    /// One that is taken gets a number.
    pub name: String,
    pub queue: Option<String>,
    pub user: Option<String>,
    pub groups: Vec<String>,
    pub submit: u64,
    pub priority: Option<i32>,
    pub kind: Option<&'static str>,
    /// Memory and vcores.
    pub master: Option<(i64, i64)>,
    pub is_unmanaged: bool,
    /// Then it is fitted to the cluster, and may be written as rows.
    pub is_from_trace: bool,
    pub tasks: Vec<Tasks>,
    pub at: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tasks {
    pub count: u64,
    pub memory: i64,
    pub vcores: i64,
    pub resources: Vec<(String, i64)>,
    pub duration: Option<u64>,
    pub priority: Option<i32>,
    pub stage: Option<i32>,
    pub not_before: Option<u64>,
    /// By their real names. Those that no node has are left out.
    pub hosts: Vec<String>,
    pub racks: Vec<String>,
    pub label: Option<String>,
    pub is_opportunistic: bool,
}

pub(crate) struct Lists {
    pub text: String,
    /// The file and offset of each `[[nodes]]`, and of each `[[apps]]`.
    pub node_places: Vec<(usize, usize)>,
    pub app_places: Vec<(usize, usize)>,
}

/// The lists are to follow those of `document`, which gets the duration.
pub(crate) fn write(found: &Found, document: &mut Document) -> Lists {
    if let Some(duration) = found.duration {
        _ = document.set(&own::DURATION.field(), &format_time(duration));
    }
    let mut out = Toml(String::new());
    let (mut node_places, mut written) = (Vec::new(), 0);
    for group in found.nodes.chunk_by(|one, next| one.kind == next.kind) {
        node_places.push((found.node_sources[written], group[0].at));
        written += group.len();
        out.nodes(group.len(), &group[0].kind);
    }

    let hosts = found.nodes.iter().zip(document.node_count() + 1..).map(|(node, number)| (&*node.host, number));
    let hosts: HashMap<_, _> = hosts.collect();
    let (mut names, mut repeats) = (document.all_app_names(), HashMap::<&str, usize>::new());
    let (mut app_places, mut rows) = (Vec::new(), Rows::default());
    for (app, &source) in found.apps.iter().zip(&found.app_sources) {
        let mut name = app.name.clone();
        while !names.insert(name.clone()) {
            let repeat = repeats.entry(&app.name).and_modify(|repeat| *repeat += 1).or_insert(2);
            name = format!("{}-{repeat}", app.name);
        }
        if found.apps.len() > rows::MOST_TABLES && rows.add(&name, app, &hosts) {
            continue;
        }
        app_places.push((source, app.at));
        out.app(&name, app);
        app.tasks.iter().for_each(|tasks| out.tasks(tasks, &hosts));
    }
    for label in &found.shared_labels {
        _ = writeln!(out.0, "\n[labels.{}]\nexclusive = false", label.to_toml_key());
    }
    Lists { text: out.0 + &rows.toml(), node_places, app_places }
}

struct Toml(String);

impl Toml {
    fn put(&mut self, key: &str, value: Option<impl ToTomlValue>) {
        if let Some(value) = value {
            _ = writeln!(self.0, "{key} = {}", value.to_toml_value());
        }
    }

    fn list(&mut self, key: &str, items: impl Iterator<Item = String>) {
        self.put(key, Some(items.collect::<Vec<_>>()).filter(|items| !items.is_empty()));
    }

    fn size(&mut self, memory: i64, vcores: Option<i64>, resources: &[(String, i64)]) {
        self.put("memory", Some(format_size(memory)));
        self.put("vcores", vcores);
        self.list("resources", resources.iter().map(|(name, amount)| format!("{name}={amount}")));
    }

    fn nodes(&mut self, count: usize, kind: &NodeKind) {
        _ = writeln!(self.0, "\n[[nodes]]\ncount = {count}");
        self.put("rack", kind.rack.as_ref());
        self.size(kind.memory, Some(kind.vcores), &kind.resources);
        self.put("label", kind.label.as_ref());
    }

    fn app(&mut self, name: &str, app: &App) {
        self.0 += "\n[[apps]]\n";
        self.put("name", Some(name));
        self.put("queue", app.queue.as_ref());
        self.put("user", app.user.as_ref());
        self.list("groups", app.groups.iter().cloned());
        self.put("submit", (app.submit > 0).then(|| format_time(app.submit)));
        self.put("priority", app.priority);
        self.put("kind", app.kind);
        if app.is_unmanaged {
            self.put("am", Some(false));
        } else if let Some((memory, vcores)) = app.master {
            _ = writeln!(self.0, "am = {{ memory = \"{}\", vcores = {vcores} }}", format_size(memory));
        }
    }

    fn tasks(&mut self, tasks: &Tasks, hosts: &HashMap<&str, usize>) {
        _ = writeln!(self.0, "\n[[apps.tasks]]\ncount = {}", tasks.count);
        self.size(tasks.memory, Some(tasks.vcores).filter(|&vcores| vcores != 1), &tasks.resources);
        self.put("duration", tasks.duration.map(format_time));
        self.put("priority", tasks.priority);
        self.put("stage", tasks.stage);
        self.put("not-before", tasks.not_before.map(format_time));
        self.list("hosts", tasks.hosts.iter().filter_map(|host| Some(format!("n{}", hosts.get(&**host)?))));
        self.list("racks", tasks.racks.iter().cloned());
        self.put("label", tasks.label.as_ref());
        self.put("execution", tasks.is_opportunistic.then_some("opportunistic"));
    }
}
