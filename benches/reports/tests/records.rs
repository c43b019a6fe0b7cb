//! Records and their reports, on made-up times.

use std::time::Duration;

use perf_cycles::profile::{Event, Profile};
use reports::baseline::Changes;
use reports::files::{self, Folder};
use reports::record::{
    CaseRecord, Entrant, HeatRecord, NOT_ENTERED, Outcome, Record, Side, Timing, Unit,
};
use reports::{page, terminal};

/// Written by the benchmark itself. Never edit them: every release must open them as they are.
const VERSION_1: &str = include_str!("data/version-1.json");
const RELEASED: &str = include_str!("data/80a68ef.json");

#[test]
fn a_record_from_the_first_release_opens_whole() {
    let record = Record::parse(RELEASED.as_bytes()).unwrap();
    assert_eq!(record.commit.as_deref(), Some("80a68ef"));
    assert_eq!(serde_json::to_string(&record).unwrap(), RELEASED);
    assert!(terminal::verdict(&record, None).contains("0.23 at 12"));
    assert!(page::draw(&record, None).unwrap().contains("<svg"));
}

fn timed(nanoseconds: f64) -> Outcome {
    let rounds = [1.0, 0.99, 1.01].repeat(3).into_iter().map(|noise| noise * nanoseconds * 1e-9);
    Outcome::Timed(Timing { rounds: rounds.collect(), planning: 1e-3, error: 2.0 })
}

fn absent() -> Outcome {
    Outcome::CannotRun("it is not installed".into())
}

/// A record of one heat. The columns are ours, another of ours, and the peers A and B.
fn record(cases: impl IntoIterator<Item = [Outcome; 4]>) -> Record {
    let sides =
        [("ours", Side::Ours), ("ours too", Side::Ours), ("A", Side::Peer), ("B", Side::Peer)];
    let cases = cases.into_iter().zip(1..).map(|(outcomes, number)| CaseRecord {
        label: format!("{number}0"),
        shape: vec![1],
        rows: 1,
        floor: vec![1e-9; 9],
        outcomes: outcomes.into(),
    });
    let heat = HeatRecord {
        suite: "demo".into(),
        precision: "f32".into(),
        timed: None,
        unit: Unit::NanosecondsPerPoint,
        one_job: true,
        drawn: false,
        contenders: sides.map(|(name, side)| Entrant::new(name, side)).into(),
        cases: cases.collect(),
    };
    Record { heats: vec![heat], ..Record::parse(VERSION_1.as_bytes()).unwrap() }
}

fn mixed() -> Record {
    record([
        [timed(2.0), timed(1.0), timed(20.0), timed(16.0)],
        [timed(4.0), timed(1.0), timed(2.0), absent()],
        [Outcome::Wrong(None), timed(1.0), timed(2.0), absent()],
    ])
}

#[track_caller]
fn assert_says(text: &str, expected: &str) {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains(expected), "no {expected:?} in\n{text}");
}

#[test]
fn a_long_line_of_the_header_is_wrapped() {
    let mut record = mixed();
    record.setting.cpu = "wordy ".repeat(40) + "processor";
    let header = terminal::header(&record);
    assert_says(&header, &record.setting.cpu);
    assert!(header.lines().all(|line| line.chars().count() <= 100), "{header}");
}

#[test]
fn the_verdict_fits_whichever_case_is_the_worst() {
    for words in 0..40 {
        let mut record = mixed();
        record.heats[0].cases[1].label = "long ".repeat(words) + "label";
        let verdict = terminal::verdict(&record, None);
        assert_says(&verdict, &format!("0.50 at {}", record.heats[0].cases[1].label));
        assert!(verdict.lines().all(|line| line.chars().count() <= 100), "{verdict}");
    }
}

#[test]
fn a_version_1_record_opens() {
    let record = Record::parse(VERSION_1.as_bytes()).unwrap();
    assert!(record.finished && record.setting.libraries["FFTW"].contains("fftw-3."));
    assert_says(&terminal::heat(&record.heats[0]), "pow2: f32, 3 rows; nanoseconds per point");
    assert_says(&terminal::verdict(&record, None), "needs a power of two");
    assert_eq!(page::draw(&record, None).unwrap().matches("<svg").count(), 4 * record.heats.len());
}

#[test]
fn each_case_is_measured_against_its_best_peer_and_losses_are_marked() {
    let table = terminal::heat(&mixed().heats[0]);
    assert_says(&table, "10 2.00 1.00 20.0 16.0 1.00 8.00 (8.00-8.00)");
    assert_says(&table, "20 4.00 1.00 2.00 - 1.00 LOSS 0.50 (0.50-0.50)");
    assert_says(&table, "30 WRONG 1.00 2.00 - 1.00 mean");
}

#[test]
fn different_jobs_each_show_their_error_and_have_no_mean() {
    let table = terminal::heat(&HeatRecord { one_job: false, ..mixed().heats.remove(0) });
    assert_says(
        &table,
        "over first 1.00 0.500 10.0 8.00 over floor 2.00 1.00 20.0 16.0 plan ms 1.00 1.00 1.00 1.00 error u 2.00",
    );
    assert!(!table.contains("mean"), "{table}");
}

#[test]
fn the_verdict_has_the_mean_the_worst_case_and_each_fault_once() {
    let text = terminal::verdict(&Record { finished: false, ..mixed() }, None);
    assert_says(&text, "demo f32, 1 row peers 2.00 1 of 2 0.50 at 20");
    assert_says(&text, "WRONG: ours in demo (f32, 1 row) at 30");
    assert_says(&text, "did not finish");
    assert_eq!(text.matches("it is not installed").count(), 1);
    assert!(mixed().has_wrong_result());
}

#[test]
fn the_heats_of_one_suite_and_precision_are_also_pooled() {
    let mut record = mixed();
    let heat = self::record([[timed(1.0), timed(1.0), timed(16.0), absent()]]).heats.remove(0);
    record.heats.extend([HeatRecord { precision: "f64".into(), ..heat.clone() }, heat]);
    let text = terminal::verdict(&record, None);
    assert_says(&text, "demo f32, all together peers 4.00 1 of 3 0.50 at 20");
    assert_eq!(text.matches("all together").count(), 1);
}

#[test]
fn the_verdict_gives_a_drawn_class_its_share_lost_and_five_worst_cases_as_flags() {
    let not_entered = || Outcome::CannotRun(NOT_ENTERED.into());
    let peers = [8.0, 0.5, 2.0, 0.25, 4.0, 3.0, 16.0, 5.0];
    let mut record = record(peers.map(|peer| [timed(1.0), timed(1.0), not_entered(), timed(peer)]));
    let heat = &mut record.heats[0];
    (heat.drawn, heat.one_job, heat.timed) = (true, false, Some("one row".into()));
    heat.cases[3].label = "real 13 inverse".into();
    heat.cases[1].label = "$(reboot) it's".into();

    let verdict = terminal::verdict(&record, None);
    assert_says(&verdict, "demo f32, one row peers 2.57 25% of 8");
    assert_says(
        &verdict,
        "`cargo xtask bench`: 0.25 --precision f32 --case 'real 13 inverse' 0.50",
    );
    let listed = Vec::from_iter(verdict.lines().filter_map(|line| line.split_once("  --")));
    assert!(
        listed.iter().map(|(ratio, _)| ratio.trim()).eq(["0.25", "0.50", "2.00", "3.00", "4.00"])
    );
    assert_eq!(shlex::split(listed[1].1).unwrap()[3], "$(reboot) it's");
    assert!(
        listed[1].1.contains("'$(reboot) it'") && !verdict.contains("could not run"),
        "{verdict}"
    );
    assert_says(&terminal::heat(&record.heats[0]), "real 13 inverse 1.00 B 0.250 LOSS 0.25");
    assert_says(&page::draw(&record, None).unwrap(), "cargo xtask bench --precision f32 --case");
}

#[test]
fn another_commit_gets_its_own_standings_and_is_no_peer() {
    let mut record = mixed();
    assert!(!terminal::verdict(&record, None).contains("Against"));
    record.heats[0].contenders[1] = Entrant::earlier("abc1234");
    let verdict = terminal::verdict(&record, None);
    assert_says(&verdict, "demo f32, 1 row peers 2.00 1 of 2 0.50 at 20");
    assert_says(verdict.split_once("Against ours at abc1234").unwrap().1, "0.35 2 of 2 0.25 at 20");
    assert_says(&page::draw(&record, None).unwrap(), "Against ours at abc1234");
}

#[test]
fn a_small_gap_is_lost_to_a_peer_but_not_to_another_commit() {
    let mut record =
        record([0.97, 0.9].map(|rival| [timed(1.0), timed(rival), timed(rival), absent()]));
    record.heats[0].contenders[1] = Entrant::earlier("abc1234");
    let verdict = terminal::verdict(&record, None);
    let (peers, earlier) = verdict.split_once("Against ours at abc1234").unwrap();
    assert_says(peers, "0.93 2 of 2");
    assert_says(earlier, "0.93 1 of 2");
    assert!(verdict.lines().all(|line| line.chars().count() <= 100), "{verdict}");
}

#[test]
fn a_baseline_ignores_drift_noise_and_a_rival_that_only_one_run_had() {
    let case = |ours, a, b| [timed(ours), timed(1.0), timed(a), b];
    let before = record([(); 5].map(|()| case(2.0, 4.0, absent())));
    let after = record([
        case(6.0, 12.0, absent()),
        case(2.04, 4.0, absent()),
        case(2.0, 4.0, timed(0.1)),
        case(1.0, 4.0, absent()),
        case(2.0, 3.0, absent()),
    ]);
    let text = terminal::verdict(&after, Some(&Changes::since("old", &before, &after)));
    assert_says(&text, "Against baseline old: 1 better, 1 worse, 3 within the noise.");
    assert_says(&text, "better demo (f32, 1 row) 40 2.00 4.00 +100%");
    assert_says(&text, "WORSE demo (f32, 1 row) 50 2.00 1.50 -25%");
}

#[test]
fn names_stay_text() {
    let name = "</svg><script>\"\u{1b}[2J";
    let mut record = mixed();
    let heat = &mut record.heats[0];
    heat.one_job = false;
    for text in [&mut heat.suite, &mut heat.contenders[0].name, &mut heat.cases[1].label] {
        *text = name.into();
    }
    record.setting.cpu = name.into();
    let changes = Changes::since(name, &record, &record);

    let page = page::draw(&record, Some(&changes)).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
    assert_eq!(page.matches("<svg").count(), page.matches("</svg>").count());
    let verdict = terminal::verdict(&record, Some(&changes));
    for text in [terminal::header(&record), terminal::heat(&record.heats[0]), verdict] {
        assert!(text.contains("\\u{1b}[2J") && !text.contains('\u{1b}'), "{text}");
    }
}

#[test]
fn a_record_reads_the_same_however_it_was_saved() {
    let json = serde_json::to_string_pretty(&mixed()).unwrap();
    let utf16 = format!("\u{feff}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}\r\n", json.replace('\n', "\r\n")).into_bytes();
    let newer = json.replacen('{', "{\"later\": [1],", 1).into_bytes();
    for bytes in [utf16, windows, newer] {
        assert_eq!(Record::parse(&bytes).unwrap(), mixed());
    }
}

#[test]
fn a_bad_record_gets_its_cause_and_place() {
    let json = serde_json::to_string(&mixed()).unwrap();
    let long_name = "x".repeat(201);
    let crowd = format!("\"contenders\":[{}", r#"{"name":"C","side":"peer"},"#.repeat(61));
    let edit = |from, to| json.replacen(from, to, 1);
    for (text, expected) in [
        (String::new(), "cut short"),
        (
            json[..json.find("floor").unwrap()].into(),
            "cut short: heats: EOF while parsing a string at line 1",
        ),
        (json.repeat(2), "more follows the record"),
        ("{\"events\": []}".into(), "not a benchmark record: missing field `version`"),
        (edit("\"version\":1", "\"version\":2"), "a version 2 record"),
        (edit("\"rows\":1", "\"rows\":\"1\""), "heats[0].cases[0].rows: invalid type"),
        (edit("\"rows\":1", "\"rows\":0"), "cases[0]: its shape and rows come to 0"),
        (edit("demo", &long_name), "heats[0]: a name has 201 bytes"),
        (edit("\"contenders\":[", &crowd), "heats[0]: it has 65 contenders"),
        (edit("[1e-9,", "[-1.0,"), "cases[0]: -1.0 seconds is no possible time"),
        (edit("[1e-9,", "["), "a contender has 9 rounds, and the floor has 8"),
        (edit("{\"wrong\":null},", ""), "cases[2]: 3 outcomes, not 4"),
    ] {
        assert_says(&format!("{:#}", Record::parse(text.as_bytes()).unwrap_err()), expected);
    }
}

#[test]
fn a_new_record_never_replaces_an_earlier_one() {
    let place = tempfile::tempdir().unwrap();
    let folder = Folder::new(Some(place.path())).unwrap();
    let [first, second] = [mixed(), record([])].map(|record| folder.add_record(&record).unwrap());
    files::replace(&second, &Record { finished: false, ..mixed() }).unwrap();

    assert_eq!(files::open(&first).unwrap(), mixed());
    assert!(!files::open(&second).unwrap().finished);
    assert_eq!(place.path().read_dir().unwrap().count(), 2);
    assert!(folder.baseline_path("../escape").is_err());
}

#[test]
fn one_long_name_does_not_widen_every_row_of_a_profile() {
    let names = (0..100).map(|number| number.to_string()).chain(["x".repeat(60_000)]);
    let events = names.map(|name| Event::new(name, Duration::from_micros(1))).collect();
    let table = reports::profile::table(&Profile { events, ..Profile::default() });
    assert!(table.contains("x…") && table.lines().all(|line| line.len() < 400), "{table}");
}

#[test]
fn the_overview_has_each_mean_and_needs_a_peer() {
    let mut record = mixed();
    record.heats[0].suite = "<demo>".into();
    assert_says(&page::overview(&record).unwrap(), "&lt;demo&gt;: f32, 1 row");
    assert_says(&page::overview(&record).unwrap(), "2.00");
    assert!(page::overview(&self::record([])).is_err());
}
