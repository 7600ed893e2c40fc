//! Every link among the documents leads somewhere, and the README lists every page.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

#[derive(Default)]
struct Page {
    anchors: Vec<String>,
    /// Those that stay in the repository.
    links: Vec<String>,
}

fn read(path: &Path) -> Page {
    let (text, mut page, mut words) = (fs::read_to_string(path).unwrap(), Page::default(), String::new());
    for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Heading { .. }) => words.clear(),
            Event::Text(text) | Event::Code(text) => words += &text,
            Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&words)),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) if !dest_url.contains("://") => {
                page.links.push(dest_url.into_string());
            }
            _ => {}
        }
    }
    page
}

/// As GitHub makes it.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "").replace(' ', "-")
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn manual() -> impl Iterator<Item = PathBuf> {
    let paths = WalkDir::new(root().join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md"))
}

#[test]
fn no_link_is_dead() {
    let mut dead = Vec::new();
    for path in manual().chain(["README.md", "tests/hadoop/README.md"].map(|name| root().join(name))) {
        for link in read(&path).links {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !read(&target).anchors.iter().any(|it| it == anchor) {
                dead.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert_eq!(dead, [""; 0]);
}

#[test]
fn the_readme_lists_every_page() {
    let listed: Vec<_> = read(&root().join("README.md")).links.iter().map(|link| root().join(link)).collect();
    assert_eq!(manual().filter(|path| !listed.contains(path)).collect::<Vec<_>>(), Vec::<PathBuf>::new());
}
