//! The lessons and puzzles that come with Headroom, in order.

use crate::examples::description;

pub struct Chapter {
    pub name: &'static str,
    pub about: &'static str,
    /// What one of its texts is called. Each kind is numbered by itself.
    pub kind: &'static str,
    pub texts: &'static [&'static str],
}

macro_rules! texts {
    ($($name:literal),*) => { &[$(include_str!(concat!("../../lessons/", $name, ".toml"))),*] };
}

pub const CHAPTERS: &[Chapter] = &[
    Chapter {
        name: "Sharing a cluster",
        about: "Who gets room, and who must wait.",
        kind: "Lesson",
        texts: texts!["01-containers", "02-guarantees", "03-user-limits", "04-masters", "05-reservations"],
    },
    Chapter {
        name: "Taking it back",
        about: "How preemption chooses whom to kill, and where it goes wrong.",
        kind: "Lesson",
        texts: texts![
            "06-ideal-shares",
            "07-marks",
            "08-eager-or-lazy",
            "09-small-or-large",
            "10-wrong-place",
            "11-fair-victims"
        ],
    },
    Chapter {
        name: "On the nodes",
        about: "Where a task runs, and how to use what stands idle.",
        kind: "Lesson",
        texts: texts!["12-locality", "13-node-queue", "14-oversubscription"],
    },
    Chapter {
        name: "Puzzles",
        about: "A sick cluster, a few changes allowed, and a score against the best known answer.",
        kind: "Puzzle",
        texts: texts![
            "puzzles/accepted",
            "puzzles/idle",
            "puzzles/far-from-data",
            "puzzles/nothing-preempted",
            "puzzles/kill-loop",
            "puzzles/daemon"
        ],
    },
];

pub fn all() -> impl Iterator<Item = &'static str> {
    CHAPTERS.iter().flat_map(|chapter| chapter.texts).copied()
}

/// `None` after the last, and for a lesson from elsewhere.
pub fn after(text: &str) -> Option<&'static str> {
    all().skip_while(|&it| it != text).nth(1)
}

/// Its kind, its number from 1, and how many there are of that kind. `None` for a lesson from elsewhere.
pub fn standing(text: &str) -> Option<(&'static str, usize, usize)> {
    let kind = CHAPTERS.iter().find(|chapter| chapter.texts.contains(&text))?.kind;
    let peers = || CHAPTERS.iter().filter(|chapter| chapter.kind == kind).flat_map(|chapter| chapter.texts);
    Some((kind, peers().position(|&it| it == text)? + 1, peers().count()))
}

/// What a search finds it by: its description, its chapter's, and the terms that it teaches.
pub fn keywords(text: &str) -> String {
    let chapter = CHAPTERS.iter().filter(|chapter| chapter.texts.contains(&text)).map(|chapter| chapter.about);
    let taught = chapter.chain(text.split("**").skip(1).step_by(2));
    taught.fold(description(text), |words, more| words + " " + more)
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn every_file_is_listed() {
        let folders = ["lessons", "lessons/puzzles"].map(|folder| fs::read_dir(folder).unwrap());
        for path in folders.into_iter().flatten().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
            assert!(super::standing(&fs::read_to_string(&path).unwrap()).is_some(), "{}", path.display());
        }
    }
}
