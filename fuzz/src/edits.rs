//! Links, overrides and edits. An input is a scenario, then a line for each edit, then perhaps a scenario to merge.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use headroom_scenario::edit::{self, Act, Document, List, NewApp, NewEvent, privacy};
use headroom_scenario::link::{self, Link};
use headroom_scenario::merge::{Merged, Source};
use headroom_scenario::{Field, advise, check_syntax, load};

use crate::scenario::checked_load;
use crate::{SEPARATOR, Target, seeds};

pub(crate) const TARGET: Target = Target { name: "edits", run, seeds, words };

/// A verb and up to two words.
const EDITS: &str = r#"override queues."root.a".capacity=60
override nodes.0.count=12
override apps.0.tasks.0.memory=2GB
override apps.0.am.memory="2GB"
override events.0.set.queues."root.a".state=STOPPED
override workloads.0.load=0.5
override labels.gpu.exclusive=false
override policy.revoke=true
override preemption={enabled=true,max_wait_before_kill=5}
override yarn.scheduler.capacity.root.a.ordering-policy.fair.enable-size-based-weight=true
set yarn.scheduler.capacity.root.a.ordering-policy fair
set yarn.scheduler.capacity.root.a.accessible-node-labels.gpu.capacity 100
set yarn.scheduler.capacity.root.queues
part yarn.scheduler.capacity.root.a.capacity 30%
add 0
add 1
add 2
add 3
remove 0 0
remove 1 0
remove 3 0
rename-app 0 other
add-queue root x
add-queue-later root x
rename-queue root.a y
remove-queue root.b
weights root
amounts root
share gpu 100
change yarn.scheduler.capacity.root.a.capacity 5
variant 0 policy.revoke=true
siblings queues."root.a".capacity=60
supply
expand
variants
stand-ins
advise
fork-submit late default
fork-add 2
fork-remove n1
fork-set preemption.enabled=true
link 1000 3
"#;
const LISTS: [List; 7] =
    [List::Nodes, List::Apps, List::Tasks(0), List::Events, List::Workloads, List::WorkloadTasks(0), List::Variants];

fn run(input: &str) {
    if link::is_link(input) {
        return drop(link::decode(input));
    }
    let mut parts = input.split(SEPARATOR);
    let Ok(mut document) = Document::parse(parts.next().unwrap_or_default()) else { return };
    for line in parts.next().unwrap_or_default().lines().take(6) {
        let mut words = line.splitn(3, ' ');
        edit(&mut document, std::array::from_fn(|_| words.next().unwrap_or_default()));
    }
    let text = document.to_string();
    assert_eq!(check_syntax(&text), Ok(()), "an edit broke the TOML:\n{text}");
    checked_load(&text);
    if let Some(other) = parts.next() {
        edit::differences(&text, other);
        merge([&text, other]);
    }
}

/// An edit may be refused.
fn edit(document: &mut Document, [verb, first, second]: [&str; 3]) {
    let (text, number) = (document.to_string(), |word: &str| word.parse::<u32>().unwrap_or(0));
    let (list, property) = (LISTS[number(first) as usize % LISTS.len()], Field::property(first));
    let mut rewrite = |text: Option<String>| {
        *document = text.map_or(document.clone(), |text| Document::parse(&text).expect("the new text is TOML"));
    };
    let fork = |act| edit::fork(&text, 30_000, &act).ok().inspect(|forked| drop(edit::ghost(forked)));
    match verb {
        "expand" => rewrite(edit::expand(&text, first.parse().ok()).ok()),
        "stand-ins" => rewrite(privacy::StandIns::for_scenarios(&[&text]).1.pop()),
        "fork-submit" => {
            rewrite(fork(Act::Submit(NewApp { name: first.into(), queue: second.into(), ..<_>::default() })))
        }
        "fork-add" => rewrite(fork(Act::AddNodes(number(first)))),
        "fork-remove" => rewrite(fork(Act::RemoveNode(first.into()))),
        "fork-set" => rewrite(fork(Act::Set(vec![first.into()]))),
        "override" => _ = document.apply_override(&[first, second].join(" ")),
        "set" => _ = document.set(&property, second),
        "part" => _ = document.set_part(&property, "memory", second, "1"),
        "add" => _ = document.add(list),
        "remove" => document.remove(&list.section(number(second) as usize)),
        "rename-app" => _ = document.rename_app(number(first) as usize, second),
        "add-queue" => _ = document.add_queue(first, second),
        "add-queue-later" => _ = document.add_queue_at(1000, &[0], first, second),
        "rename-queue" => _ = document.rename_queue(first, second),
        "remove-queue" => _ = document.remove_queue(first),
        "weights" => _ = document.switch_weights(first),
        "amounts" => _ = load(&text).scenario.map(|scenario| document.switch_amounts(first, &scenario.scheduler())),
        "share" => _ = document.share_label(first, second),
        "change" => _ = document.add_event(1000, &NewEvent::Set(property, second.into())),
        "variant" => _ = document.set_variant(number(first) as usize, &[second.into()]),
        "siblings" => _ = document.with_siblings(&[first.into()]),
        "supply" => document.write_supplied(&load(&text).supplied),
        "advise" => _ = load(&text).scenario.map(|scenario| advise(&text, document, &scenario.scheduler())),
        "variants" => edit::variants(&text).iter().flatten().take(2).for_each(|it| _ = (it.changes(), it.apply(&text))),
        "link" => pass_through_link(&text, first, second),
        _ => {}
    }
}

fn pass_through_link(text: &str, first: &str, second: &str) {
    let moment = first.parse().ok().zip(second.parse().ok());
    let sent = Link { scenario: text.into(), moment, selection: Some(second.into()) };
    assert_eq!(link::encode(&sent).and_then(|fragment| link::decode(&fragment)), Ok(sent));
    // No chance change gets past the checksum, so this packs a payload that may be wrong.
    let packed =
        miniz_oxide::deflate::compress_to_vec_zlib(format!("{first} {second}\n{second}\né{first}").as_bytes(), 0);
    _ = link::decode(&format!("v1.{}", URL_SAFE_NO_PAD.encode(packed)));
}

fn merge(texts: [&str; 2]) {
    let mut merged = Merged::of(&texts.map(|text| Source { name: String::new(), text: text.into() }));
    let mut document = None;
    (0..texts.len()).for_each(|source| merged.add_scenario(source, &mut document));
    merged.finish(document.unwrap_or_default().to_string());
    crate::imports::check(&merged);
}

fn seeds() -> Vec<String> {
    let mut scenarios = seeds::scenarios(&["web/examples", "tests/hadoop/corners"]);
    scenarios.retain(|text| text.len() < 1500);
    let edits: Vec<_> = EDITS.split_inclusive('\n').collect();
    let edited = scenarios.iter().enumerate().map(|(index, text)| {
        let edits = [index, 7 * index + 3].map(|edit| edits[edit % edits.len()]).concat();
        let parts = [text.as_str(), &edits, &scenarios[index / 2]];
        parts[..if index % 8 == 0 { 3 } else { 2 }].join(SEPARATOR)
    });
    let link = link::address("http://127.0.0.1/", &Link { scenario: "version = 1".into(), ..Link::default() });
    edited.chain(link).collect()
}

fn words() -> Vec<String> {
    let seeds = seeds();
    let edits = EDITS.split_inclusive('\n').cycle().take(1000).map(String::from);
    edits.chain(seeds::lines_of(&seeds)).chain(seeds::words_of(&seeds)).collect()
}
