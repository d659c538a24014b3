//! Counts, by every method and with any resources.

use fivefold::queens::internal::{Counter, Job, Kernel, Method, Resources, Size};
use fivefold::queens::{self, Count, CountError};
use fivefold::stop::Stop;
use fivefold::store::Shard;

use crate::{PUBLISHED, folder, published, solutions};

#[test]
fn the_library_gives_the_published_counts() {
    assert_eq!(queens::count(18), Ok(published(18)));
    for (n, (all, unique)) in (1..=17).zip(PUBLISHED) {
        assert_eq!((queens::count(n), queens::count_unique(n)), (Ok(all), Ok(unique)), "N={n}");
    }
    assert!(queens::count(0).is_err() && queens::count(33).is_err());
}

#[test]
fn progress_counts_every_unit_in_order() {
    let mut reports = Vec::new();
    let solutions = Count::new(13).unwrap().memory(0).run(&Stop::new(), |progress| reports.push(progress));
    assert_eq!(solutions.unwrap(), published(13));
    assert!(reports.iter().map(|progress| progress.done).eq(0..=reports[0].units));
}

#[test]
fn a_stopped_count_has_no_total_and_the_command_resumes_it() {
    let (folder, stop, mut done) = (folder(), Stop::new(), 0);
    let stopped = Count::new(15).unwrap().journal(folder.path("15.journal")).run(&stop, |progress| {
        done = progress.done;
        if done == 50 {
            stop.request();
        }
    });
    assert!(matches!(stopped, Err(CountError::Stopped)), "{stopped:?}");
    let resumed = folder.run("count 15 --journal 15.journal").saying(&format!("resuming: {done} of"));
    assert_eq!(resumed.stdout, format!("{} solutions\n", published(15)));
}

#[test]
fn the_search_gives_the_published_counts() {
    let folder = folder();
    for n in 1..=14 {
        assert_eq!(solutions(&folder, &format!("count {n} --method search --threads 3")), published(n));
    }
}

#[test]
fn every_kernel_gives_the_published_counts_in_the_least_memory() {
    let folder = folder();
    for kernel in Kernel::available() {
        for n in [15, 16] {
            let words = format!("count {n} --kernel {} --memory 16MiB --threads 64", kernel.name());
            assert_eq!(solutions(&folder, &words), published(n));
        }
    }
}

#[test]
fn counts_are_printed_as_text_and_json() {
    let folder = folder();
    assert_eq!(folder.run("count 8 --unique").stdout, "92 solutions\n12 up to symmetry\n");
    assert_eq!(
        folder.json("count 8 --unique"),
        serde_json::json!({"n": 8, "solutions": "92", "unique": "12"})
    );
    assert_eq!(folder.json("count 8 --shard 2/3")["shard"], "2/3");
}

#[test]
fn shards_are_even_and_add_up() {
    for (n, method) in [(15, Method::Join), (16, Method::Join), (14, Method::Search)] {
        let counter = Counter::new(Job { size: Size::new(n).unwrap(), method }, Resources::default());
        let subtotal =
            |index| counter.run(counter.units(Shard::new(index, 4).unwrap()).0, |_, _| Ok::<_, ()>(()));
        let subtotals = [1, 2, 3, 4].map(|index| subtotal(index).unwrap());
        assert_eq!(subtotals.iter().sum::<u128>(), published(n));
        // The work of a unit follows its solutions.
        let fair = published(n) / 4;
        assert!(subtotals.iter().all(|subtotal| subtotal.abs_diff(fair) < fair / 10), "N={n}: {subtotals:?}");
    }
}

#[test]
fn there_may_be_more_shards_than_units() {
    let folder = folder();
    assert_eq!(
        (1..=9).map(|index| solutions(&folder, &format!("count 4 --shard {index}/9"))).sum::<u128>(),
        2
    );
    assert_eq!(solutions(&folder, "count 32 --shard 4000000000/4000000000"), 0);
}

#[test]
fn a_precise_estimate_samples_the_board_itself() {
    let folder = folder();
    let run = folder.run("count 25 --estimate --within 60% --memory 32MiB --threads 1 --progress 0s --json");
    let estimate = run.saying("so far: about").json();
    let [seconds, high] = [&estimate["core_seconds"], &estimate["core_seconds_interval"][1]]
        .map(|value| value.as_f64().unwrap());
    assert!(estimate["sampled_n"] == 25 && seconds < high && high <= 1.6 * seconds, "{estimate}");
    folder.refuses_usage("count 25 --within 25", "--estimate");
    folder.refuses_usage("count 25 --estimate --within 0.25", "a percentage from 1 to 100");
}

#[test]
fn an_estimate_is_near_the_count() {
    let estimate = folder().json("count 14 --estimate");
    assert!((estimate["estimated_solutions"].as_f64().unwrap() / published(14) as f64 - 1.0).abs() < 0.5);
    assert!(estimate["core_seconds"].as_f64().unwrap() > 0.0 && estimate.get("solutions").is_none());
    let [low, high] = [0, 1].map(|end| estimate["core_seconds_interval"][end].as_f64().unwrap());
    assert!((low..=high).contains(&estimate["core_seconds"].as_f64().unwrap()));
}

#[test]
fn progress_goes_to_a_log_as_lines() {
    let folder = folder();
    let log = folder.run("count 8 --progress 0s").stderr;
    let units = log.lines().count();
    assert!(
        log.starts_with(&format!("1 of {units} units (")) && log.ends_with(", 0.0 seconds left\n"),
        "{log}"
    );
    assert_eq!(folder.run("count 8 --progress 1h").stderr, "");
}

#[test]
fn bad_arguments_are_named() {
    let folder = folder();
    for words in [
        "count 0",
        "count -1",
        "count 33",
        "list 33",
        "count eight",
        "count 8 --shard 4/3",
        "count 8 --method guess",
        "count 8 --memory 1KiB",
        "count 8 --kernel abacus",
    ] {
        folder.refuses_usage(words, words.rsplit(' ').next().unwrap());
    }
    for words in [
        "count 8 --journal missing/8.journal",
        "merge missing.journal",
        "find 0",
        "find 10000001",
        "find 8 --svg missing/8.svg",
    ] {
        folder.refuses(words, words.rsplit(' ').next().unwrap());
    }
}
