//! `/ws/v1/cluster/apps`

use headroom_scenario::{Problem, ProblemKind, limits};

use super::{Ended, Live, Size, counted, is_reply, label, listed};
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;
use crate::parts::{App, Tasks};
use crate::tree::Tree;

pub(crate) const FORMAT: Format =
    Format { name: "REST apps", stage: Stage::Nodes, recognises: |file| is_reply(file, &["apps", "app"]), read };

/// A Hive job is named by its whole query.
const NAME_CHARACTERS: usize = 24;

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let reply = Tree::read(file)?;
    let mut apps: Vec<_> = listed(&reply, "apps", "app").collect();
    if apps.len() > limits::APPS {
        return Err(limits::too_many(limits::APPS, "apps"));
    }
    apps.sort_by_cached_key(|app| app.amount("startedTime"));
    let (mut running, mut waiting, mut ended) = (0, 0, 0);
    let seen = &mut found.seen;
    seen.apps = Some(found.source);
    for tree in apps {
        match &*tree.text("state").unwrap_or_default().trim().to_ascii_uppercase() {
            "FINISHED" | "FAILED" | "KILLED" => {
                ended += 1;
                seen.ended.push(Ended {
                    app: App { submit: tree.amount("startedTime") as u64, ..app(tree) },
                    seconds: time_at_work(tree) as f64 / 1000.0,
                    memory_seconds: tree.amount("memorySeconds") as f64,
                    vcore_seconds: tree.amount("vcoreSeconds") as f64,
                });
            }
            "NEW" | "NEW_SAVING" | "SUBMITTED" | "ACCEPTED" | "RUNNING" => {
                let live = live(tree);
                *if live.containers > 0 { &mut running } else { &mut waiting } += 1;
                let percent = tree.number("clusterUsagePercentage").filter(|&percent| percent > 0.001);
                let implied = percent.map(|percent| (tree.amount("allocatedMB") as f64 * 100.0 / percent) as i64);
                seen.memory = seen.memory.max(implied);
                seen.live.push(live);
            }
            _ => {
                let message = "This app has no `state` that the ResourceManager gives.";
                return Err(ProblemKind::BadInput.because(message).at(tree.span()));
            }
        }
    }
    Ok(format!(
        "{}: {running} running, {waiting} waiting and {ended} ended.",
        counted(running + waiting + ended, "app")
    ))
}

/// Without the time that it waited for its AM.
fn time_at_work(tree: &Tree<'_>) -> i64 {
    let waited = (tree.amount("launchTime") - tree.amount("startedTime")).max(0);
    (tree.amount("elapsedTime") - waited).max(0)
}

/// Its name ends in the number by which an operator knows it.
fn app(tree: &Tree<'_>) -> App {
    let title = tree.text("name").unwrap_or("app").chars().take(NAME_CHARACTERS);
    let title: String =
        title.map(|next| if next.is_ascii_punctuation() || next.is_control() { ' ' } else { next }).collect();
    let number = tree.text("id").and_then(|id| id.rsplit('_').next());
    App {
        name: title.split_whitespace().chain(number).collect::<Vec<_>>().join("-"),
        queue: tree.text("queue").map(String::from),
        user: tree.text("user").map(String::from),
        priority: tree.number("priority").map(|priority| priority as i32).filter(|&priority| priority > 0),
        is_unmanaged: tree.flag("unmanagedApplication") == Some(true),
        at: tree.at,
        ..App::default()
    }
}

fn live(tree: &Tree<'_>) -> Live {
    let mut live = Live { app: app(tree), containers: tree.amount("runningContainers"), ..Live::default() };
    live.master_label = tree.text("amNodeLabelExpression").map(|written| label(Some(written)));
    for usage in tree.items("resourceInfo", "resourceUsagesByPartition") {
        let (used, master) = (Size::of(usage, "used"), Size::of(usage, "amUsed"));
        live.app.master = live.app.master.or((master.memory > 0).then_some((master.memory, master.vcores)));
        live.held.extend((used.memory > 0).then(|| (label(usage.text("partitionName")), used)));
    }
    if live.held.is_empty() && tree.amount("allocatedMB") > 0 {
        let size = Size { memory: tree.amount("allocatedMB"), vcores: tree.amount("allocatedVCores"), others: vec![] };
        live.held.push((label(tree.text("appNodeLabelExpression")), size));
    }
    live.containers = if live.held.is_empty() { 0 } else { live.containers.max(1) };

    // The requests for hosts and racks count the same containers again.
    let is_total = |request: &&Tree<'_>| request.text("resourceName").is_none_or(|place| place == "*");
    for request in tree.all("resourceRequests").filter(is_total).filter(|it| it.amount("numContainers") > 0) {
        let (Size { memory, vcores, others }, priority) = (Size::of(request, "capability"), request.get("priority"));
        // Hadoop 2 wraps the number in an object.
        let priority = priority.and_then(|it| it.number("priority")).or(request.number("priority")).unwrap_or(1.0);
        if live.containers == 0 && !live.app.is_unmanaged && priority == 0.0 {
            live.app.master = Some((memory, vcores));
            continue;
        }
        live.wanted.push(Tasks {
            count: request.amount("numContainers") as u64,
            memory,
            vcores,
            resources: others,
            priority: Some(priority as i32).filter(|&priority| priority != 1),
            label: request.text("nodeLabelExpression").map(|written| label(Some(written))),
            ..Tasks::default()
        });
    }
    live
}
