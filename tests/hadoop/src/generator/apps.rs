//! The apps of a random scenario.

use toml::Table;

use super::{Generator, Set};

impl Generator {
    pub(super) fn apps(&mut self) -> Vec<Table> {
        let (most, users) = (self.dice.pick(&[4, 7, 7, 14]), self.dice.between(1..=4));
        let wishes = self.dice.pick(&[0, 15, 60]);
        (0..self.dice.between(2..=most)).map(|number| self.app(number, users, wishes)).collect()
    }

    /// `wishes` is the chance that a task group names places.
    fn app(&mut self, number: i64, users: i64, wishes: u32) -> Table {
        let (name, (path, labels)) = (format!("app{number}"), self.dice.pick(&self.leaves));
        self.apps.push(name.clone());
        let queue = match self.dice.between(1..=100) {
            1 => "nowhere".to_owned(),
            2 => self.dice.pick(&self.parents).0,
            ..=30 => path.rsplit('.').next().unwrap_or_default().to_owned(),
            _ => path,
        };
        let mut app = Table::new();
        app.set("name", name);
        app.set("queue", queue);
        app.set("user", format!("u{}", self.dice.between(1..=users)));
        // An early app that fills the cluster gives preemption something to do.
        let is_hog = number < 2 && self.dice.chance(if number == 0 { 80 } else { 35 });
        app.set("submit", if number == 0 || is_hog { self.time(2) } else { self.time(50) });
        if self.has_priorities {
            self.maybe(&mut app, 60, "priority", &[1, 2, 5]);
        }
        match self.dice.between(1..=100) {
            ..=20 => app.set("am", false),
            21..=55 => app.set("am", self.size(35)),
            _ => {}
        }
        if self.dice.chance(wishes / 3) {
            let places = [self.hosts.clone(), self.racks.clone()].concat();
            let count = self.dice.between(1..=2);
            app.set("blacklist", self.dice.some(count, &places));
        }
        self.maybe(&mut app, self.advanced(30), "kind", &["mapreduce", "pool"]);
        self.maybe(&mut app, self.advanced(15), "hands-back", &[true]);
        let has_reduces = app.get("kind").is_some_and(|kind| kind.as_str() == Some("mapreduce"));
        let groups = self.dice.pick(&[1, 1, 1, 2, 2, 3, 4]) + i32::from(has_reduces);
        let mut tasks: Vec<_> = (0..groups).map(|_| self.tasks(wishes, &labels)).collect();
        if has_reduces {
            self.maybe(&mut app, 50, "slow-start", &[0.0, 0.3, 1.0]);
            tasks[1].set("stage", 2);
        }
        if is_hog {
            let size = self.dice.pick(&[10, 20, 35]);
            tasks[0].extend(self.size(size));
            tasks[0].set("count", (self.cluster_memory / self.step).min(120));
            tasks[0].set("duration", self.duration * self.dice.between(30..=120) / 100);
        }
        tasks.iter_mut().for_each(|tasks| self.choose_execution(tasks));
        app.set("tasks", tasks);
        app
    }

    /// A container of up to `percent` of the largest, and on rare occasions one that is too large.
    fn size(&mut self, percent: i64) -> Table {
        let most = self.largest.0 * percent / 100;
        let memory = match self.dice.between(1..=200) {
            1 => self.largest.0 + 1,
            ..=60 => self.dice.between(1..=most),
            _ => (self.step * self.dice.between(1..=(most / self.step).max(1))).min(self.largest.0),
        };
        let vcores = if self.dice.chance(60) { 1 } else { self.dice.between(1..=self.largest.1) };
        toml::toml! { memory = memory vcores = vcores }
    }

    fn tasks(&mut self, wishes: u32, labels: &[&str]) -> Table {
        let percent = self.dice.pick(&[15, 30, 30, 60, 100]);
        let mut tasks = self.size(percent);
        let to_fill = (self.cluster_memory / tasks["memory"].as_integer().unwrap_or(1).max(self.step)).clamp(2, 50);
        let most = self.dice.pick(&[3, to_fill, to_fill, to_fill * 2]);
        tasks.set("count", self.dice.between(1..=most));
        if self.dice.chance(90) {
            let percent = self.dice.pick(&[3, 15, 40, 80]);
            tasks.set("duration", self.time(percent));
        }
        self.maybe(&mut tasks, 35, "priority", &[0, 2, 5, 20]);
        self.maybe(&mut tasks, 20, "stage", &[2, 3]);
        if !self.resources.is_empty() {
            tasks.set("resources", self.custom_resources(45, 1..=2));
        }
        if self.has_attributes && self.dice.chance(40) {
            tasks.set("constraints", self.dice.pick(&["os=linux", "os!=linux", "disk!=hdd", "os=linux, disk!=ssd"]));
            return tasks;
        }
        if self.dice.chance(wishes) {
            let count = self.dice.between(1..=3);
            let kind = self.dice.between(1..=10);
            if kind <= 8 {
                tasks.set("hosts", self.dice.some(count, &self.hosts));
            }
            if kind >= 7 {
                tasks.set("racks", self.dice.some(1, &self.racks));
            }
            self.maybe(&mut tasks, 25, "relax-locality", &[false]);
        }
        if !labels.is_empty() {
            self.maybe(&mut tasks, 45, "label", &[labels, labels, &[""]].concat());
        }
        self.maybe(&mut tasks, self.advanced(1), "label", &["x", "z"]);
        tasks
    }
}
