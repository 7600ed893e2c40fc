//! Reads Hadoop's files for the page, in a worker.

use headroom_import::{Imported, Options};
use headroom_scenario::merge::{Merged, Placed, Source};
use headroom_scenario::{Loaded, Problem, load};
use headroom_wasm::{Context, Job};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub files: Vec<Source>,
    /// The scenario on screen, if it came from an import too.
    pub earlier: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    /// `None` if a file could not be read.
    pub text: Option<String>,
    /// What was read, in a sentence.
    pub summary: Option<String>,
    pub joins_earlier: bool,
    /// Each with the file and line that it is about, if it has one.
    pub problems: Vec<(Option<String>, Problem)>,
}

impl Job for Request {
    type Output = Report;

    fn run(self, _: Context<'_>) -> Report {
        import(self)
    }
}

/// A yarn-site.xml and a capacity-scheduler.xml make one cluster, even if they arrive one after the other.
/// A second queue tree is another cluster.
fn import(Request { mut files, earlier }: Request) -> Report {
    let has_queues = |text: &String| load(text).supplied.queues.is_none();
    let merge = |files: &[Source]| headroom_import::import(files, &Options::default());
    let Imported { mut merged, files: read, .. } = merge(&files);
    let joined =
        earlier.filter(|earlier| merged.text.as_ref().is_some_and(|new| !(has_queues(new) && has_queues(earlier))));
    let joins_earlier = joined.is_some();
    if let Some(text) = joined {
        files.insert(0, Source { name: "The scenario".into(), text });
        merged = merge(&files).merged;
    }
    let loaded = merged.text.as_deref().map(load);
    let found = loaded.into_iter().flat_map(|Loaded { problems, .. }| problems).map(|problem| merged.place(problem));
    let problems = merged.problems.iter().cloned().chain(found).map(|placed| locate(&merged, placed)).collect();
    let summary = Some(read.iter().map(|file| &*file.read).collect::<Vec<_>>().join(" "));
    Report { text: merged.text, summary, joins_earlier, problems }
}

fn locate(merged: &Merged, Placed { source, problem }: Placed) -> (Option<String>, Problem) {
    let place =
        source.and_then(|index| merged.sources.get(index)).map(|Source { name, text }| match problem.line(text) {
            Some(line) => format!("{name}, line {line}"),
            None => name.clone(),
        });
    (place, problem)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn import_xml(properties: &[(&str, &str)], earlier: Option<String>) -> Report {
        let property =
            |(name, value): &(&str, &str)| format!("<property><name>{name}</name><value>{value}</value></property>\n");
        let text = format!("<configuration>\n{}</configuration>", properties.iter().map(property).collect::<String>());
        import(Request { files: vec![Source { name: "some.xml".into(), text }], earlier })
    }

    const SITE: [(&str, &str); 1] = [("yarn.nodemanager.resource.memory-mb", "4096")];
    const QUEUES: [(&str, &str); 2] =
        [("yarn.scheduler.capacity.root.queues", "only"), ("yarn.scheduler.capacity.root.only.capacity", "100")];

    #[test]
    fn the_two_files_of_a_cluster_join_in_either_order() {
        for (first, second) in [(&SITE[..], &QUEUES[..]), (&QUEUES, &SITE)] {
            let report = import_xml(second, import_xml(first, None).text);
            let scenario = load(&report.text.unwrap()).scenario.unwrap();
            assert_eq!(scenario.settings.root.children[0].name, "only");
            assert!(scenario.nodes.iter().all(|node| node.size.memory == 4096));
        }
    }

    #[test]
    fn a_second_queue_tree_starts_afresh() {
        assert!(!import_xml(&QUEUES, import_xml(&QUEUES, None).text).joins_earlier);
    }

    #[test]
    fn a_problem_names_the_line_of_the_xml() {
        let report = import_xml(&[QUEUES[0], (QUEUES[1].0, "lots")], None);
        assert_eq!(report.problems[0].0.as_deref(), Some("some.xml, line 3"));
    }
}
