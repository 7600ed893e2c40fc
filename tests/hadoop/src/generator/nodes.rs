//! The nodes of a random scenario.

use toml::Table;

use super::{Generator, Set};

impl Generator {
    pub(super) fn nodes(&mut self) -> Vec<Table> {
        let most_in_group = self.dice.pick(&[2, 3, 3, 5, 12]);
        let labels = (0..self.dice.between(1..=3)).map(|_| None).chain(self.labels.clone().into_iter().map(Some));
        let mut groups = Vec::new();
        for label in labels {
            let mut group = self.node_group(most_in_group, label);
            // Every resource is on some node.
            if groups.is_empty() && !self.resources.is_empty() {
                group.set("resources", self.custom_resources(100, 2..=4));
            }
            let [count, memory] = ["count", "memory"].map(|key| whole(&group, key));
            let before = self.hosts.len() as i64;
            self.hosts.extend((1..=count).map(|number| format!("n{}", before + number)));
            self.racks.extend(group["rack"].as_str().map(String::from).filter(|rack| !self.racks.contains(rack)));
            self.cluster_memory += count * memory;
            groups.push(group);
        }
        let most = |key| groups.iter().map(|group| whole(group, key)).max().unwrap_or_default();
        self.largest = (self.largest.0.min(most("memory")), self.largest.1.min(most("vcores")));
        groups
    }

    pub(super) fn node_group(&mut self, most: i64, label: Option<&str>) -> Table {
        let mut group = Table::new();
        group.set("count", self.dice.between(1..=most));
        group.set("rack", format!("r{}", self.dice.between(1..=3)));
        group.set("memory", self.dice.pick(&[4096, 8192, 8192, 10240, 12288, 16384, 7000, 9999, 15360]));
        group.set("vcores", self.dice.pick(&[2, 4, 7, 8, 8, 16]));
        group.extend(label.map(|label| ("label".to_owned(), label.into())));
        if !self.resources.is_empty() {
            group.set("resources", self.custom_resources(60, 1..=8));
        }
        if self.has_attributes {
            self.maybe(&mut group, 80, "attributes", &["os=linux", "os=bsd", "os=linux, disk=ssd", "disk=hdd"]);
        }
        group
    }

    /// Each resource comes `percent` times in a hundred.
    pub(super) fn custom_resources(&mut self, percent: u32, amounts: std::ops::RangeInclusive<i64>) -> Table {
        let mut table = Table::new();
        for name in self.resources {
            if self.dice.chance(percent) {
                table.set(name, self.dice.between(amounts.clone()));
            }
        }
        table
    }
}

fn whole(table: &Table, key: &str) -> i64 {
    table[key].as_integer().unwrap_or_default()
}
