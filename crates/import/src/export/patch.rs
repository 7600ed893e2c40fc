//! The changes, made in the user's own XML files.

use std::collections::HashSet;

use headroom_scenario::catalog::SCHEDULER_PREFIX;
use headroom_scenario::merge::Source;
use headroom_scenario::{Problem, ProblemKind, quoted};
use similar::{DiffOp, TextDiff};

use super::changes::{Baseline, Change, Changes};
use super::{IMPORT_FIRST, SCHEDULER_FILE, SITE_ADDITIONS, file, markup, site_additions};
use crate::settings::{Entry, is_public, xml};

const CONTEXT_LINES: usize = 3;

pub(super) struct Edited {
    /// Each XML original, by its position, as it is afterwards.
    pub texts: Vec<(usize, String)>,
    /// The changes that belong in a file which is not among them.
    pub homeless: Vec<Change>,
}

pub(super) fn edit(originals: &[Source], baseline: &Baseline, changes: &Changes) -> Result<Edited, Problem> {
    let (mut sources, mut homeless) = (originals.to_vec(), Vec::new());
    make(&changes.list, baseline, &mut sources, &mut homeless)?;
    if originals.iter().any(|source| source.text.contains("${")) {
        let dependent = changes.still_to_make(&Baseline::of(&sources)?);
        make(&dependent, baseline, &mut sources, &mut homeless)?;
    }
    let texts = baseline.xml_files.iter().map(|&index| (index, std::mem::take(&mut sources[index].text)));
    Ok(Edited { texts: texts.collect(), homeless })
}

/// A value changes in the file where it counts. A removal is made in all, or an earlier value would come to light.
fn make(
    changes: &[Change],
    baseline: &Baseline,
    sources: &mut [Source],
    homeless: &mut Vec<Change>,
) -> Result<(), Problem> {
    let home = |change: &Change| {
        let usual =
            if change.name.starts_with(SCHEDULER_PREFIX) { baseline.scheduler_file } else { baseline.site_file };
        baseline.homes.get(&change.name).copied().filter(|home| baseline.xml_files.contains(home)).or(usual)
    };
    homeless.extend(changes.iter().filter(|change| home(change).is_none()).cloned());
    for &index in &baseline.xml_files {
        let own: Vec<_> = changes.iter().filter(|change| change.new.is_none() || home(change) == Some(index)).collect();
        sources[index].text = markup::apply(&sources[index].text, &own)?;
    }
    Ok(())
}

/// Without its folder. Text that was pasted or piped gets the name that Hadoop has for it.
pub(super) fn name_of(index: usize, originals: &[Source], baseline: &Baseline) -> String {
    match originals[index].name.rsplit(['/', '\\']).next().filter(|name| name.contains('.')) {
        Some(name) => name.replace(char::is_control, " "),
        None if baseline.scheduler_file == Some(index) => SCHEDULER_FILE.into(),
        None => "yarn-site.xml".into(),
    }
}

/// For `patch -p1` or `git apply`, in the folder that holds the files.
pub(super) fn diff(
    originals: &[Source],
    baseline: &Baseline,
    changes: &Changes,
    notes: &mut Vec<String>,
) -> Result<Vec<Source>, Problem> {
    let Edited { texts, homeless } = edit(originals, baseline, changes)?;
    if texts.is_empty() || homeless.iter().any(|change| change.name.starts_with(SCHEDULER_PREFIX)) {
        let problem = ProblemKind::BadInput.because("A patch needs the XML file that it changes.");
        return Err(problem.with_hint(format!("{IMPORT_FIRST} Or export whole files.")));
    }
    let mut patch = String::new();
    for (index, new) in &texts {
        let (name, old) = (name_of(*index, originals, baseline), &originals[*index].text);
        let diff = TextDiff::from_lines(old, new);
        let private = private_lines(old)?;
        let shows_private = |op: &DiffOp| op.old_range().any(|line| private.contains(&line));
        let is_safe = |&radius: &usize| !diff.grouped_ops(radius).iter().flatten().any(shows_private);
        let radius = (0..=CONTEXT_LINES).rev().find(is_safe).ok_or_else(|| {
            let message =
                format!("A patch would show other settings of {}, which share a line with a change.", quoted(&name));
            ProblemKind::BadInput.because(message).with_hint("Export whole files.".to_owned())
        })?;
        if radius == 0 {
            notes.push(
                "To keep other settings out, the patch has no context. `git apply` then needs `--unidiff-zero`.".into(),
            );
        }
        patch +=
            &diff.unified_diff().context_radius(radius).header(&format!("a/{name}"), &format!("b/{name}")).to_string();
    }
    if let Some(additions) = site_additions(&homeless, notes) {
        let diff = TextDiff::from_lines("", &additions.text);
        patch += &diff.unified_diff().header("/dev/null", &format!("b/{SITE_ADDITIONS}")).to_string();
    }
    Ok((!patch.is_empty()).then(|| file("headroom.patch", patch)).into_iter().collect())
}

/// The lines, from 0, with a value that may be private. A patch gets passed around, so it shows none.
fn private_lines(text: &str) -> Result<HashSet<usize>, Problem> {
    let ends: Vec<_> = text.match_indices('\n').map(|(end, _)| end).collect();
    let line = |at: usize| ends.partition_point(|&end| end < at);
    let is_private = |entry: &Entry| entry.value.as_ref().is_some_and(|value| !is_public(&entry.name, value));
    let private = xml::entries(text)?.0.into_iter().filter(is_private);
    Ok(private.flat_map(|entry| line(entry.value_span.start)..=line(entry.value_span.end - 1)).collect())
}
