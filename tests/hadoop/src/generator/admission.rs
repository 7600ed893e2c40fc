//! Mappings, ACLs, limits on parallel apps, lifetimes and users' weights, added to a random scenario.

use headroom_scheduler::Release;
use serde_json::json;
use toml::{Table, Value};

use super::{Generator, Set, table_in};
use crate::dice::Dice;

const STREAM: u64 = 0xad31_5510 << 32;
const USERS: [&str; 4] = ["u1", "u2", "u3", "u4"];
/// Two are the names of queues.
const GROUPS: [&str; 5] = ["g1", "g2", "g.3", "a", "b"];

pub(super) fn tables<'a>(root: &'a mut Table, key: &str) -> impl Iterator<Item = &'a mut Table> {
    root.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_table_mut)
}

impl Generator {
    pub(super) fn add_admission(&mut self, seed: u64, root: &mut Table) {
        self.dice = Dice::new(seed ^ STREAM);
        if !self.dice.chance(45) {
            return;
        }
        self.add_groups(root);
        let creators = if self.dice.chance(45) { self.add_creation(root) } else { Vec::new() };
        let features: [fn(&mut Self, &mut Table); 4] =
            [Self::add_acls, Self::add_parallel_limits, Self::add_lifetimes, Self::add_weights];
        let chosen: Vec<_> = features.into_iter().filter(|_| self.dice.chance(40)).collect();
        chosen.iter().for_each(|add| add(self, root));
        if self.dice.chance(if creators.is_empty() { 40 } else { 92 }) {
            self.add_mappings(root, &creators);
        }
        if !chosen.is_empty() && self.dice.chance(35) {
            let mut set = Table::new();
            self.dice.pick(&chosen)(self, &mut set);
            set.remove("hadoop");
            self.add_refresh(root, set);
        }
    }

    pub(super) fn add_refresh(&mut self, root: &mut Table, set: Table) {
        super::add_refresh(root, self.time(70), set);
    }

    /// Some of the queues, parents among them.
    fn some_queues(&mut self, percent: u32) -> Vec<String> {
        let paths = self.parents.iter().map(|(path, _)| path).chain(self.leaves.iter().map(|(path, _)| path));
        paths.filter(|_| self.dice.chance(percent)).cloned().collect()
    }

    fn some_names(&mut self, most: i64, names: &[&str]) -> String {
        let count = self.dice.between(0..=most);
        self.dice.some(count, names).join(",")
    }

    fn add_groups(&mut self, root: &mut Table) {
        let mut entries = String::new();
        for user in USERS {
            match (self.some_names(3, &GROUPS), self.dice.between(1..=10)) {
                (groups, ..=8) => entries += &format!("{user}={groups};"),
                (groups, 9) => (tables(root, "apps").filter(|app| app["user"].as_str() == Some(user)).take(1))
                    .for_each(|app| app.set("groups", groups.clone())),
                _ => {}
            }
        }
        table_in(root, "hadoop").set("hadoop.user.group.static.mapping.overrides", entries);
    }

    pub(super) fn acl(&mut self) -> String {
        match self.dice.between(1..=10) {
            1..=3 => "*".into(),
            _ => format!("{} {}", self.some_names(3, &USERS), self.some_names(2, &GROUPS)),
        }
    }

    fn add_acls(&mut self, root: &mut Table) {
        table_in(root, "hadoop").set("yarn.acl.enable", self.dice.chance(92));
        let queues = table_in(root, "queues");
        for key in ["acl_submit_applications", "acl_administer_queue"] {
            self.maybe(table_in(queues, "root"), 92, key, &[" ", " ", "u1", " g1"]);
        }
        for path in self.some_queues(85).iter().filter(|path| *path != "root") {
            let key = self.dice.pick(&["acl_submit_applications", "acl_submit_applications", "acl_administer_queue"]);
            table_in(queues, path).set(key, self.acl());
            let priorities = [
                "[user=* max_priority=1] [user=u1,u2 group=g1 max_priority=5 default_priority=2]",
                "[user=u1 group=g2,a max_priority=2][user=u3 max_priority=0]",
                "[group=u1,g1 max_priority=20]",
            ];
            self.maybe(table_in(queues, path), 15, "acl_application_max_priority", &priorities);
        }
    }

    fn add_parallel_limits(&mut self, root: &mut Table) {
        let scheduler = table_in(root, "scheduler");
        self.maybe(scheduler, 15, "max-parallel-apps", &[2, 3, 5]);
        self.maybe(scheduler, 30, "user.max-parallel-apps", &[1, 1, 2, 3]);
        for user in USERS {
            self.maybe(scheduler, 15, &format!("user.{user}.max-parallel-apps"), &[0, 1, 1, 2, 9]);
        }
        for path in self.some_queues(45) {
            table_in(table_in(root, "queues"), &path)
                .set("max-parallel-apps", self.dice.pick(&[0, 1, 1, 1, 1, 2, 2, 3, 9]));
        }
        // Apps of one age make ties.
        let (together, percent) = (self.time(30), self.dice.pick(&[0, 0, 60]));
        tables(root, "apps").for_each(|app| self.maybe(app, percent, "submit", &[together]));
    }

    fn add_lifetimes(&mut self, root: &mut Table) {
        self.maybe(
            table_in(root, "hadoop"),
            40,
            "yarn.resourcemanager.application-timeouts.monitor.interval-ms",
            &[0, 700, 1000],
        );
        let is_refresh = !root.contains_key("apps");
        for path in self.some_queues(45) {
            let queue = table_in(table_in(root, "queues"), &path);
            self.maybe(queue, 60, "maximum-application-lifetime", &[-1, 0, 40, 60, 100]);
            // Only a refresh may be refused.
            self.maybe(queue, 50, "default-application-lifetime", &[0, 5, 20, if is_refresh { 70 } else { 40 }]);
        }
        tables(root, "apps").for_each(|app| self.maybe(app, 25, "lifetime", &[1, 10_000, 30_500, 150_000]));
    }

    fn add_weights(&mut self, root: &mut Table) {
        let queues = table_in(root, "queues");
        for (path, _) in self.leaves.clone() {
            let percent = self.dice.pick(&[5.0, 10.0, 25.0, 33.3]);
            let percent = if self.release == Release::V3_3 { Value::from(percent as i64) } else { percent.into() };
            table_in(queues, &path).set("minimum-user-limit-percent", percent);
        }
        for path in self.some_queues(60) {
            for user in USERS {
                let key = format!("user-settings.{user}.weight");
                self.maybe(table_in(queues, &path), 40, &key, &[0.0, 0.25, 0.3, 0.5, 0.5, 1.5, 2.0, 2.0, 3.0]);
            }
        }
    }

    /// `creators` are the paths of the parents under which queues are created.
    fn add_mappings(&mut self, root: &mut Table, creators: &[String]) {
        let mut rules: Vec<_> = (0..self.dice.between(1..=4)).map(|_| self.rule(creators)).collect();
        rules.extend(creators.first().map(|parent| ("user", "*".to_owned(), format!("{parent}.%user"))));
        let scheduler = table_in(root, "scheduler");
        self.maybe(scheduler, 40, "queue-mappings-override.enable", &[true]);
        if self.dice.chance(self.since_3_4(50)) {
            let rules: Vec<_> = rules.into_iter().map(|rule| self.json_rule(rule)).collect();
            scheduler.set("mapping-rule-format", "json");
            scheduler.set("mapping-rule-json", json!({ "rules": rules }).to_string());
        } else {
            let (mut of_people, mut of_apps) = (Vec::new(), Vec::new());
            for (kind, name, target) in rules {
                match kind {
                    "application" => of_apps.push(format!("{name}:{target}")),
                    _ => of_people.push(format!("{}:{}:{target}", &kind[..1], name.replace('*', "%user"))),
                }
            }
            scheduler.set("queue-mappings", of_people.join(", "));
            table_in(root, "hadoop").set("yarn.scheduler.queue-placement-rules.app-name", of_apps.join(","));
            if self.release == Release::V3_3 {
                let plug_ins = ["user-group,app-name", "user-group,app-name", "app-name,user-group", "app-name"];
                self.maybe(table_in(root, "hadoop"), 70, "yarn.scheduler.queue-placement-rules", &plug_ins);
            }
        }
        for app in tables(root, "apps") {
            self.maybe(app, if creators.is_empty() { 50 } else { 35 }, "queue", &["default"]);
        }
        let user = self.dice.pick(&["a", "ab", "u.1"]);
        tables(root, "apps").for_each(|app| self.maybe(app, 10, "user", &[user]));
    }

    /// Its type, what it matches, and its target.
    fn rule(&mut self, creators: &[String]) -> (&'static str, String, String) {
        let (kind, name) = match self.dice.between(1..=10) {
            ..=4 => ("user", "*".to_owned()),
            5 | 6 => ("user", self.dice.pick(&["u1", "u2", "u.1"]).to_owned()),
            7 | 8 => ("group", self.dice.pick(&["g1", "g2", "g.3", "%primary_group"]).to_owned()),
            9 => ("application", self.dice.pick(&self.apps)),
            _ => ("application", "%application".to_owned()),
        };
        let variables = ["%user", "%user", "%primary_group", "%secondary_group"];
        let nested = ["%primary_group.%user", "%secondary_group.%user", "%application", "%specified"];
        let variable = self.dice.pick(&[&variables[..], &variables, &nested].concat());
        let target = match self.dice.between(1..=10) {
            _ if !creators.is_empty() && self.dice.chance(75) => {
                format!("{}.{}", self.dice.pick(creators), self.dice.pick(&[variable, variable, variable, "fixed"]))
            }
            ..=6 => self.dice.pick(&self.leaves).0,
            7 | 8 => format!("{}.{variable}", self.dice.pick(&self.parents).0),
            _ => variable.to_owned(),
        };
        (kind, name, target)
    }

    fn json_rule(&mut self, (kind, name, target): (&str, String, String)) -> serde_json::Value {
        let mut rule = json!({ "type": kind, "matches": name, "policy": "custom", "customPlacement": target });
        let policies = [
            ("%primary_group.%user", "primaryGroupUser"),
            ("%secondary_group.%user", "secondaryGroupUser"),
            ("%user", "user"),
            ("%primary_group", "primaryGroup"),
            ("%secondary_group", "secondaryGroup"),
            ("%application", "applicationName"),
        ];
        if let Some((parent, policy)) = policies.iter().find_map(|(end, it)| Some((target.strip_suffix(end)?, it))) {
            (rule["policy"], rule["parentQueue"]) = (json!(policy), json!(parent.strip_suffix('.')));
        }
        if self.dice.chance(30) {
            rule["policy"] =
                json!(self.dice.pick(&["specified", "defaultQueue", "setDefaultQueue", "setDefaultQueue", "reject"]));
            rule["value"] = json!(target);
        }
        rule["fallbackResult"] = json!(self.dice.pick(&[None, Some("skip"), Some("placeDefault"), Some("reject")]));
        rule["create"] = json!(self.dice.pick(&[None, None, Some(true), Some(false)]));
        rule
    }
}
