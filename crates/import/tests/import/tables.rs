use headroom_import::Options;

use crate::traces::{apps, scenario, with_options};
use crate::{imported, merged, problems, valid};

const JOBS: &str = include_str!("../files/jobs.csv");

fn with_columns(text: &str, columns: &[(&str, &str)]) -> Vec<String> {
    let columns = columns.iter().map(|(header, meaning)| (header.to_string(), meaning.parse().unwrap())).collect();
    apps(&valid(&with_options(&[text], &Options { columns, ..Options::default() }).merged.text.unwrap()))
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = [
        "Nightly load, EU batch ann 0s: 1/1200x1536MB 1m 30s, 2/10x4GB 5m 500ms",
        "Résumé adhoc bo 1m 30s: 1/8x2GB 45s",
    ];
    let german = "Jobs im März;;\r\n\r\nJOB_NAME;queue;User;submit time;tasks;MEMORY_GB;Duration;Stage\r\n\
        Nightly load, EU;batch;ann;14.03.2024 09:00;1.200;1,5;0:01:30;1\r\n;;;;10;4;300,5;2\r\n;;;;;;;\r\n\
        Résumé;adhoc;bo;14.03.2024 09:01:30;8;2;45 s;1\r\nTotal;;;;1.218;;;\r\n";
    let american =
        JOBS.replace("2024-03-14 09:00:00", "3/14/24 9:00 AM").replace("2024-03-14 09:01:30", "3/14/24 9:01:30 AM");
    let serial = JOBS.replace("2024-03-14 09:00:00", "45365.375").replace("2024-03-14 09:01:30", "45365.3760416667");
    for text in [JOBS, german, &american.replace("1200", "\"1,200\""), &serial, &format!("sep=,\n{JOBS}")] {
        assert_eq!(apps(&scenario(&[text])), expected, "{text}");
    }
}

#[test]
fn the_user_can_say_what_columns_mean() {
    let text = "Wer,Wann,Dauer\nann,2,1.5\nbo,3,2\n";
    let unread = imported(&[text]);
    assert!(problems(&unread.merged)[0].contains("is known to say how long tasks run"));
    assert_eq!(unread.previews[0].columns[2].samples, ["1.5", "2"]);
    assert_eq!(
        with_columns(text, &[("wer", "user"), ("2", "submit:min"), ("Dauer", "duration:h")]),
        ["job1 default ann 2m: 1/1x1GB 1h 30m", "job2 default bo 3m: 1/1x1GB 2h"]
    );
}

#[test]
fn what_could_be_read_two_ways_is_asked() {
    let dates = "name,start,end\na,1/2/2024 10:00,1/2/2024 10:05\nb,2/2/2024 10:00,2/2/2024 10:01\n";
    assert_eq!(problems(&merged(&[dates])), ["file0:2 The dates under `start` could have the day or the month first."]);
    assert_eq!(with_columns(dates, &[("start", "start:day-first")])[1], "b default user 24h: 1/1x1GB 1m");
    assert_eq!(
        problems(&merged(&["name;duration\na;1.250\n"])),
        ["file0:2 `1.250` under `duration` could have decimals or thousands."]
    );
}

#[test]
fn a_bad_row_is_named() {
    let cases = [
        (JOBS.replace(",45,", ",soon,"), "file0:4 `soon` under `Duration (s)` is not a length of time"),
        (JOBS.replace(",8,", ",-8,"), "file0:4 `-8` under `Tasks` is negative."),
        (JOBS.replace("1200", "1,200"), "file0:2 This row has 10 cells, but the table has 9 columns."),
        (JOBS.replace("2,A-17", "2,\"A-17"), "file0:3 A quote opens in this row and never closes."),
        (JOBS.replace("2024-03-14 09:01:30", ""), "file0:4 This job has no submit time."),
    ];
    for (text, expected) in cases {
        let found = problems(&merged(&[&text]));
        assert!(found[0].starts_with(expected), "{expected}\n{found:#?}");
    }
}

#[test]
fn a_scenario_that_opens_with_its_rows_is_no_table() {
    let text = "[[traces]]\njobs = '''\nname|count\na|1\n'''\n";
    assert_eq!(crate::merged(&[text]).text.as_deref(), Some(text));
}
