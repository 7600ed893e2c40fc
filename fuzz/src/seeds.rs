//! The project's own files, as input to start from.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::damage::tokens;

/// Longer input only slows the search.
const LONGEST: usize = 6000;

/// The files under these folders whose names end in one of these ways.
pub(crate) fn files(folders: &[&str], endings: &[&str]) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let entries = folders.iter().flat_map(|folder| WalkDir::new(root.join(folder)).sort_by_file_name()).flatten();
    let wanted = entries.filter(|entry| endings.iter().any(|end| entry.file_name().to_string_lossy().ends_with(end)));
    wanted.filter_map(|entry| fs::read_to_string(entry.path()).ok()).collect()
}

/// Without their comments.
pub(crate) fn scenarios(folders: &[&str]) -> Vec<String> {
    let bare = |text: String| text.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect::<String>();
    files(folders, &[".toml"]).into_iter().map(bare).filter(|text| text.len() <= LONGEST).collect()
}

pub(crate) fn words_of(texts: &[String]) -> Vec<String> {
    let words = texts.iter().flat_map(|text| tokens(text)).filter(|word| word.starts_with(char::is_alphabetic));
    distinct(words)
}

pub(crate) fn lines_of(texts: &[String]) -> Vec<String> {
    distinct(texts.iter().flat_map(|text| text.split_inclusive('\n')).filter(|line| line.len() < 200))
}

pub(crate) fn distinct<'a>(items: impl Iterator<Item = &'a str>) -> Vec<String> {
    items.collect::<BTreeSet<_>>().into_iter().map(String::from).collect()
}
