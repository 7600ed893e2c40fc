//! What was read, what was assumed and what is not modelled.

use headroom_import::{Remark, Report};
use headroom_scenario::ProblemKind;
use yew::prelude::*;

use crate::controls::{Icon, message};

pub const NOT_OPENED: &str = "Nothing was opened";

const HEADINGS: [(&[ProblemKind], &str); 4] = [
    (&[ProblemKind::BadInput, ProblemKind::Refused], "Mistakes"),
    (&[ProblemKind::Unmodelled], "Not modelled"),
    (&[ProblemKind::Doubtful], "Worth a look"),
    (&[ProblemKind::Supplied], "Assumed"),
];
/// A longer list starts folded.
const MOST_UNFOLDED: usize = 8;

pub fn verdict(is_good: bool, title: &str, text: &str) -> Html {
    html! {
        <div class={classes!("upshot", (!is_good).then_some("failure"))} role={if is_good { "status" } else { "alert" }}>
            {if is_good { Icon::Check } else { Icon::Warning }.html()}
            <div><h3>{title}</h3><p>{message(text)}</p></div>
        </div>
    }
}

pub fn summary(report: &Report) -> Html {
    let title = match &report.files[..] {
        [only] => format!("Imported {}", only.name),
        files => format!("Imported {} files", files.len()),
    };
    let text = match report.present.as_ref().map(|present| &present.waiting[..]) {
        _ if report.scenario.is_none() => return verdict(false, NOT_OPENED, "Your scenario is as it was."),
        _ if report.has_errors() => {
            "It cannot run until its mistakes are mended, so the picture is not of it yet.".into()
        }
        Some([]) => "The run opens on the cluster as it stood. No app was waiting.".into(),
        Some([(_, only)]) => format!("The run opens on the cluster as it stood, where `{only}` waits."),
        Some([(_, first), others @ ..]) => {
            format!("The run opens on the cluster as it stood, where `{first}` and {} more wait.", others.len())
        }
        None => "Try a change in the forms. Export then gives it back in your own files.".into(),
    };
    verdict(!report.has_errors(), &title, &text)
}

pub fn onward(report: &Report) -> &'static str {
    match &report.present {
        _ if report.has_errors() => "Mend it",
        Some(present) if !present.waiting.is_empty() => "See why it waits",
        _ => "See the cluster",
    }
}

pub fn details(report: &Report) -> Html {
    let list = |(kinds, heading): (&[ProblemKind], &str)| {
        let remarks: Vec<_> = report.problems.iter().filter(|remark| kinds.contains(&remark.kind)).collect();
        let is_wanted = report.scenario.is_some() || kinds.contains(&ProblemKind::BadInput);
        html! {
            if is_wanted && !remarks.is_empty() {
                <details open={remarks.len() <= MOST_UNFOLDED || kinds.contains(&ProblemKind::BadInput)}>
                    <summary>{heading}{" "}<span class="muted">{remarks.len()}</span></summary>
                    <ul class="remarks">{for remarks.into_iter().map(remark)}</ul>
                </details>
            }
        }
    };
    let [mistakes, others @ ..] = HEADINGS.map(list);
    html! {
        <>
            {mistakes}
            if report.scenario.is_some() {
                <details open=true>
                    <summary>{"Read"}</summary>
                    <ul class="remarks">
                        for file in &report.files {
                            <li><span class="whence">{&file.name}</span><span><b>{&file.format}</b>{". "}{message(&file.read)}</span></li>
                        }
                    </ul>
                </details>
            }
            {for others}
        </>
    }
}

fn remark(Remark { message: text, file, line, .. }: &Remark) -> Html {
    let place = file.iter().cloned().chain(line.map(|line| format!("line\u{a0}{line}"))).collect::<Vec<_>>().join(", ");
    html! { <li><span class="whence">{place}</span><span>{message(text)}</span></li> }
}
