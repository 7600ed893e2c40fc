//! What a report says, and in which order.

use headroom_analysis::units::{clock, count};
use headroom_analysis::view::Moment;

use super::{Block, Report, Table};
use crate::parting::Fork;
use crate::text::{Span, Text, text};
use crate::wording::{change, seed_name, setting_title};
use crate::{Judgement, Measure, Row, Scope};

/// A list or table that is longer ends with how many it leaves out. CSV and JSON have them all.
const MOST_ROWS: usize = 20;
const SIDES: [&str; 2] = ["A", "B"];
const BREAKDOWN: [Measure; 6] = [
    Measure::Starvation,
    Measure::LostWork,
    Measure::OtherLostWork,
    Measure::Wait,
    Measure::Turnaround,
    Measure::Utilisation,
];

impl Report<'_> {
    pub fn blocks(&self) -> Vec<Block<'_>> {
        let review = self.review;
        let [a, b] = review.plan.sides.each_ref().map(|side| Span::Literal(side.name.clone()));
        let mut blocks = vec![
            Block::Title(text!["Review of ", b, " (B) against ", a, " (A)"]),
            Block::Paragraph(text![review.basis(), ":"]),
            Block::Lead(review.verdict()),
        ];
        blocks.extend(review.caveats().into_iter().map(Block::Paragraph));
        blocks.push(self.measures("Measure", review.rows.iter().collect(), |row| row.metric.title(), false));
        blocks.extend([self.change(), self.worse_apps(), self.parting(), self.details()].into_iter().flatten());
        blocks
    }

    fn table(&self, first: &str, rows: &[&Row], title: fn(&Row) -> Text) -> Table {
        let figures = if self.review.plan.seeds > 0 { 4 } else { 3 };
        let headings = ["A", "B", "B − A", "95% interval"].into_iter().take(figures).map(|it| (it.into(), true));
        let line = |row: &&Row| {
            let cells = row.cells().into_iter().take(figures).map(Text::from);
            [title(row)].into_iter().chain(cells).chain([judged(row, row.judgement.word().into())]).collect()
        };
        Table {
            columns: [(first.into(), false)].into_iter().chain(headings).chain([("B is".into(), false)]).collect(),
            rows: rows.iter().map(line).collect(),
        }
    }

    fn measures<'a>(&self, first: &str, rows: Vec<&'a Row>, title: fn(&Row) -> Text, share_unit: bool) -> Block<'a> {
        Block::Measures(self.table(first, &rows, title), rows, share_unit)
    }

    fn change(&self) -> Vec<Block<'_>> {
        let differences = &self.review.differences;
        if differences.is_empty() {
            return vec![Block::Heading("The change"), Block::Paragraph("A and B have the same settings.".into())];
        }
        let rows = differences.iter().take(MOST_ROWS).map(|difference| {
            let values =
                difference.values.clone().map(|value| value.map_or("not set".into(), |it| Span::Literal(it).into()));
            let title = setting_title(difference).unwrap_or_default();
            [title.into(), Span::Literal(difference.key.clone()).into()].into_iter().chain(values).collect()
        });
        let columns = ["Setting", "Key", "A", "B"].map(|heading| (heading.into(), false)).to_vec();
        let table = Block::Table(Table { columns, rows: rows.collect() });
        [Block::Heading("The change"), table].into_iter().chain(left_out(differences.len())).collect()
    }

    fn worse_apps(&self) -> Vec<Block<'_>> {
        let (review, mut blocks) = (self.review, vec![Block::Heading("Apps that got worse")]);
        let worse: Vec<_> = review.worse_apps().collect();
        if worse.is_empty() {
            blocks.push(Block::Paragraph("None is clearly worse.".into()));
        } else {
            let whose = |row: &Row| Span::Of(row.metric.scope.clone()).into();
            blocks.push(self.measures("Turnaround of", worse.iter().copied().take(MOST_ROWS).collect(), whose, true));
            blocks.extend(left_out(worse.len()));
        }
        if let (Some(row), Some((seed, setback))) = (review.most_hurt(), &self.evidence.setback) {
            let lead =
                seed.map_or(Text::default(), |_| text![row.delay(), format!(" {} is the worst: ", seed_name(*seed))]);
            let moments = [Moment::end_of(setback.moment.at), setback.moment];
            let link =
                |side: usize| self.run_link(side, *seed, moments[side], Some(setback.subjects[side].to_string()));
            blocks.push(Block::Paragraph(text![lead, setback.text(), links("that moment", [0, 1].map(link))]));
        }
        blocks
    }

    fn parting(&self) -> Vec<Block<'_>> {
        let (parting, mut blocks) = (&self.evidence.parting, vec![Block::Heading("Where the runs part")]);
        if parting.forks.is_empty() {
            blocks.push(Block::Paragraph("As written, A and B make the same decisions from start to end.".into()));
        }
        for fork @ Fork { at, sides, .. } in &parting.forks {
            let opened =
                [0, 1].map(|side| self.run_link(side, None, sides[side].moment, None).filter(|_| fork.is_first));
            let lead = format!("As written, the {} is at {}.", fork.title(), clock(*at));
            blocks.push(Block::Paragraph(text![lead, links("it", opened)]));
            let course = |side: usize| text![SIDES[side], ": ", &sides[side].caption, " ", &sides[side].reason];
            blocks.push(Block::List([0, 1].map(course).to_vec()));
        }
        if parting.death_counts != [0, 0] {
            let [a, b] = parting.death_counts.map(|tasks| count(tasks as u64, "task"));
            blocks.push(Block::Paragraph(
                format!("Killed or evicted on one side only: {a} under A, and {b} under B.").into(),
            ));
        }
        blocks.extend(self.evidence.timelines.as_ref().map(Block::Timelines));
        blocks
    }

    fn details(&self) -> Vec<Block<'_>> {
        let review = self.review;
        let all = review.rows_of(&Scope::Cluster, Measure::ALL);
        let every = self.table("Measure", &all.iter().collect::<Vec<_>>(), |row| row.metric.title());
        let meaning =
            |row: &Row| text![row.metric.measure.describe().title, ": ", row.metric.measure.describe().meaning];
        let mut meanings: Vec<_> = review.rows.iter().map(meaning).collect();
        meanings.dedup();
        let mut method = vec![Block::List(review.method().into_iter().map(Text::from).chain(meanings).collect())];
        let command = Span::Literal("headroom compare LINK".into());
        method.push(Block::Paragraph(match self.review_link() {
            Some(address) => text![
                Span::Link { label: "Open this review".into(), address },
                ", or give that link to ",
                command,
                ", for the same numbers."
            ],
            None => {
                let sides = [0, 1].map(|side| self.run_link(side, None, Moment::default(), None));
                let command = Span::Literal(format!("headroom compare A B --seeds {}", review.plan.seeds));
                text![
                    command,
                    " gives the same numbers from the two scenarios, as files or links.",
                    links("the scenario", sides)
                ]
            }
        }));
        let scopes = review.scopes();
        let by =
            |title, kind| Block::Folded(title, self.breakdown(scopes.iter().filter(|it| it.kind() == kind).collect()));
        vec![
            Block::Folded("Every measure", vec![Block::Table(every)]),
            by("By queue", "queue"),
            by("By user", "user"),
            by("By app", "app"),
            Block::Folded("Method, and how to reproduce it", method),
        ]
    }

    fn breakdown(&self, scopes: Vec<&Scope>) -> Vec<Block<'_>> {
        let line = |&scope: &&Scope| {
            let cell = |measure| {
                self.review
                    .rows_of(scope, &[measure])
                    .first()
                    .map_or(Text::default(), |row| judged(row, change(row.paired.difference.mean, row.unit())))
            };
            [Span::Of(scope.clone()).into()].into_iter().chain(BREAKDOWN.map(cell)).collect()
        };
        let headings = BREAKDOWN.map(|measure| (crate::Metric::from(measure).measure_title(), true));
        let table = Table {
            columns: [("B − A".into(), false)].into_iter().chain(headings).collect(),
            rows: scopes.iter().take(MOST_ROWS).map(line).collect(),
        };
        let key = Block::Paragraph("A difference in bold is clear.".into());
        [Block::Table(table), key].into_iter().chain(left_out(scopes.len())).collect()
    }
}

fn judged(row: &Row, words: String) -> Text {
    match row.judgement {
        Judgement::Unclear | Judgement::Same => words.into(),
        _ => Span::Strong(words).into(),
    }
}

fn left_out(all: usize) -> Option<Block<'static>> {
    (all > MOST_ROWS).then(|| Block::Paragraph(format!("{} more are not listed.", all - MOST_ROWS).into()))
}

/// Nothing if a scenario is too long for a link.
fn links(what: &str, addresses: [Option<String>; 2]) -> Text {
    let [Some(a), Some(b)] = addresses else { return Text::default() };
    let link = |label: String, address| Span::Link { label, address };
    text![link(format!("Open {what} in A"), a), link("or in B".into(), b)]
}
