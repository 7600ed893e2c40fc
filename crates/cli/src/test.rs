//! `headroom test`

use std::io::Write;
use std::path::PathBuf;

use headroom_analysis::units::count;
use headroom_lessons::Lesson;
use headroom_review::expect::{Checked, Claim, Expectation, Suite, expectations};
use headroom_scenario::merge::{Merged, Placed, Source};
use headroom_scenario::{LESSON, Problem, ProblemKind, has_lesson};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::input::{Input, Reading, source_of};
use crate::{Failure, cores, problems, terminal};

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.help(
    "Scenarios with expectations, lessons, or folders of them. Each is tested alone, merged with the named files that have none"
)))]
pub struct Test {
    #[command(flatten)]
    input: Input,
    /// Expect this too, as in 'am-kills = 0'. May be repeated
    #[arg(long = "expect", value_name = "CLAIM")]
    claims: Vec<Claim>,
}

/// A file, and whether it is merged into every test.
struct File {
    source: Source,
    /// Those of reading it.
    problems: Vec<Problem>,
    expectations: Vec<Expectation>,
    is_shared: bool,
}

impl Test {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let mut files = self.files().map_err(|cause| self.input.fail(out, cause))?;
        if files.iter().all(|file| file.is_shared) {
            files.last_mut().into_iter().for_each(|last| last.is_shared = false);
        }
        let mut report = Merged::default();
        let tests = files.iter().filter(|file| !file.is_shared);
        let suites: Vec<_> = tests.filter_map(|file| Some((file, self.suite(file, &files, &mut report)?))).collect();
        let runs = suites.iter().flat_map(|(_, suite)| suite.runs().into_iter().map(move |run| (suite, run)));
        let mut verdicts = cores::map(runs.collect(), "runs", |(suite, run)| suite.run(run, &|_| ())).into_iter();
        let proofs = cores::map(suites.iter().map(|(file, _)| *file).collect(), "files", File::prove_lesson);
        let mut results = Vec::new();
        for ((file, suite), proof) in suites.iter().zip(proofs) {
            let own: Vec<_> = verdicts.by_ref().take(suite.runs().len()).collect();
            let verdicts = own.into_iter().collect::<Result<_, _>>();
            match verdicts.and_then(|verdicts| Ok([suite.conclude(verdicts), proof?].concat())) {
                Ok(checked) => results.push((&file.source, checked)),
                Err(problem) => add(&mut report, Some(&file.source), problem),
            }
        }
        let all = || results.iter().flat_map(|(_, checked)| checked);
        let has_errors = |report: &Merged| report.problems.iter().any(|placed| placed.problem.is_error());
        if all().next().is_none() && !has_errors(&report) {
            let hint = "Add an [[expect]] table with `that = \"am-kills = 0\"`, or give --expect.".to_owned();
            add(
                &mut report,
                None,
                ProblemKind::BadInput.because("There are no expectations to check.").with_hint(hint),
            );
        }
        problems::print(&report);
        let (total, broken) = (all().count(), all().filter(|checked| !checked.verdict.is_met).count());
        let status = match (has_errors(&report), broken) {
            (true, _) => Err(Failure::BadInput),
            (false, 0) => Ok(()),
            (false, _) => Err(Failure::CheckFailed),
        };
        let printed = if self.input.json {
            let each = results.iter().flat_map(|(source, all)| all.iter().map(|checked| to_json(source, checked)));
            let (problems, each) = (problems::to_json(&report), each.collect::<Value>());
            writeln!(out, "{}", json!({ "ok": status.is_ok(), "problems": problems, "expectations": each }))
        } else if total > 0 {
            let printed = results.iter().try_for_each(|(source, checked)| print(source, checked, out));
            printed.and_then(|()| writeln!(out, "{} of {} met.", total - broken, count(total as u64, "expectation")))
        } else {
            Ok(())
        };
        // The status must tell of a broken expectation even if no one reads the output.
        status.and(printed.map_err(Failure::from))
    }

    /// A folder gives its `.toml` files at any depth, by name.
    fn files(&self) -> Result<Vec<File>, String> {
        let mut files = Vec::new();
        for path in &self.input.files {
            if !path.is_dir() {
                let file = File::read(path.clone());
                let has_errors = file.problems.iter().any(Problem::is_error);
                let is_test = !file.expectations.is_empty() || has_errors || has_lesson(&file.source.text);
                files.push(File { is_shared: !is_test, ..file });
                continue;
            }
            let before = files.len();
            for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
                let entry = entry.map_err(|error| format!("Cannot read {}: {error}.", path.display()))?;
                if entry.file_type().is_file() && entry.path().extension().is_some_and(|it| it == "toml") {
                    files.push(File::read(entry.into_path()));
                }
            }
            if files.len() == before {
                return Err(format!("There is no .toml file in {}.", path.display()));
            }
        }
        Ok(files)
    }

    fn suite(&self, file: &File, files: &[File], report: &mut Merged) -> Option<Suite> {
        let merged_in = || files.iter().filter(|other| other.is_shared || std::ptr::eq(*other, file));
        for other in merged_in() {
            other.problems.iter().for_each(|problem| add(report, Some(&other.source), problem.clone()));
        }
        if file.problems.iter().any(Problem::is_error) {
            return None;
        }
        let sources: Vec<_> = merged_in().map(|other| other.source.clone()).collect();
        let Reading { merged, scenario, .. } = self.input.read_sources(&sources, Vec::new());
        for Placed { source, problem } in merged.problems {
            add(report, source.map(|source| &merged.sources[source]), problem);
        }
        // With `--variant`, the text is that variant already.
        let applies = |it: &Expectation| match &self.input.variant {
            Some(name) => {
                it.variant.as_ref().is_none_or(|own| own == name).then(|| Expectation { variant: None, ..it.clone() })
            }
            None => Some(it.clone()),
        };
        let stated =
            file.expectations.iter().filter_map(applies).chain(self.claims.iter().cloned().map(Expectation::from));
        let suite = Suite::new(&scenario.and(merged.text)?, stated.collect());
        suite.map_err(|errors| errors.into_iter().for_each(|problem| add(report, Some(&file.source), problem))).ok()
    }
}

impl File {
    fn read(path: PathBuf) -> Self {
        let (source, _, mut problems) = source_of(&path);
        // Broken TOML may be hiding expectations, so it must not be taken for a file to share.
        if headroom_import::is_scenario(&source) {
            problems.extend(headroom_scenario::check_syntax(&source.text).err());
        }
        let expectations = expectations(&source.text).map_err(|errors| problems.extend(errors)).unwrap_or_default();
        Self { source, problems, expectations, is_shared: false }
    }

    /// A lesson is proved as it is written, with nothing merged into it.
    fn prove_lesson(&self) -> Result<Vec<Checked>, Problem> {
        let text = &self.source.text;
        if !text.contains(LESSON) || !headroom_import::is_scenario(&self.source) {
            return Ok(Vec::new());
        }
        Lesson::read(text)?.map_or(Ok(Vec::new()), |lesson| lesson.prove())
    }
}

/// A shared file's problem is told once.
fn add(report: &mut Merged, source: Option<&Source>, problem: Problem) {
    let source = source.map(|source| {
        report.sources.iter().position(|known| known == source).unwrap_or_else(|| {
            report.sources.push(source.clone());
            report.sources.len() - 1
        })
    });
    if !report.problems.iter().any(|told| told.source == source && told.problem == problem) {
        report.problems.push(Placed { source, problem });
    }
}

fn print(source: &Source, all: &[Checked], out: &mut impl Write) -> std::io::Result<()> {
    let mut line = |text: String| writeln!(out, "{}", terminal::line(&text));
    line(format!("{}{}", source.name, if all.is_empty() { " has no expectations." } else { "" }))?;
    for checked @ Checked { expectation, verdict, .. } in all {
        let name = expectation.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        line(format!("  {:<7} {name}{}", if verdict.is_met { "met" } else { "BROKEN" }, expectation.claim))?;
        let place = expectation.line(&source.text).filter(|_| !verdict.is_met);
        let place = place.map(|line| format!("({}:{line})", source.name)).unwrap_or_default();
        line(format!("          {} {place}", [checked.setting(), verdict.found.clone()].join(" ").trim_start()))?;
    }
    line(String::new())
}

fn to_json(source: &Source, Checked { expectation, verdict, run, broken_runs }: &Checked) -> Value {
    json!({
        "file": source.name,
        "line": expectation.line(&source.text),
        "name": expectation.name,
        "that": expectation.claim.to_string(),
        "variant": expectation.variant,
        "met": verdict.is_met,
        "value": verdict.value,
        "found": verdict.found,
        "at": verdict.moment.at,
        "seed": run.seed,
        "runs": expectation.seeds + 1,
        "broken-runs": broken_runs,
    })
}
