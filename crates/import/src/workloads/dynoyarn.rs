//! DynoYARN's workload: an app on each line, whose requests are made one after another.

use headroom_scenario::{Problem, ProblemKind};

use super::Tally;
use super::groups::Grouper;
use super::json::{self, Object};
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;
use crate::parts::{App, Tasks};

pub(crate) const FORMAT: Format = Format {
    name: "DynoYARN",
    stage: Stage::Apps,
    recognises: |file| json::has_any_key(file, &["resourceRequestSpecs", "amResourceRequest"]),
    read,
};

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let (mut jobs, mut grouper) = (Vec::new(), Grouper::default());
    let [mut mismatched, mut ignored] = <[Tally; 2]>::default();
    json::each(file, |app| {
        let (mut tasks, mut is_mismatched, mut has_more) = (Vec::new(), false, app.get("nodeLabel").is_some());
        for (request, stage) in app.objects("resourceRequestSpecs")?.into_iter().zip(1..) {
            let count = request.amount("numInstances")?.unwrap_or(0) as u64;
            let (average, listed) =
                (request.amount("averageRuntime")?.filter(|&it| it > 0), request.numbers("runtimes")?);
            is_mismatched |= average.is_none() && listed.len() as u64 != count;
            let times = average.map_or(listed, |average| vec![average as f64]);
            if count > 0 && (times.is_empty() || times.iter().any(|&time| time < 0.0)) {
                return Err(app.fault("A request needs an `averageRuntime`, or `runtimes` that are not negative."));
            }
            let resource = request.needed("resource", Object::object)?;
            let ((memory, vcores), priority) = (size(resource)?, request.whole("priority")?.unwrap_or(0));
            has_more |= matches!(request.whole("delay")?.max(resource.whole("gpus")?), Some(1..))
                || request.get("utilizations").is_some();
            // The instances take the run times in turn.
            let turns = times.len() as u64;
            tasks.extend(times.iter().zip(1..).map(|(&time, turn)| Tasks {
                count: (count + turns - turn) / turns,
                memory,
                vcores,
                duration: Some(time as u64),
                priority: Some(priority.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
                stage: Some(stage).filter(|&stage| stage > 1),
                ..Tasks::default()
            }));
        }
        mismatched.count(is_mismatched, app.at);
        ignored.count(has_more, app.at);
        jobs.push(App {
            name: app.text("appId").unwrap_or_default(),
            queue: app.text("queue"),
            user: app.text("user"),
            submit: app.needed("submitTime", Object::amount)? as u64,
            master: app.object("amResourceRequest")?.map(size).transpose()?,
            tasks: grouper.group(tasks, app.at),
            at: app.at,
            ..App::default()
        });
        Ok(())
    })?;
    grouper.report(found);
    let message = "In {}, a request has more or fewer `runtimes` than instances. These take them in turn.";
    mismatched.report(found, ProblemKind::Supplied, message);
    ignored.report(found, ProblemKind::Unmodelled, "`nodeLabel`, `delay`, `gpus` or `utilizations`, in {}.");
    super::add(found, jobs)
}

fn size(resource: Object<'_>) -> Result<(i64, i64), Problem> {
    Ok((resource.needed("memoryMB", Object::amount)?, resource.amount("vcores")?.unwrap_or(1)))
}
