//! Wrong commands, and folders that hold something else.

use std::fs;

use super::{run_unfinished, site};

const PLAN_V1: &str = include_str!("../fixtures/cluster/plan-v1.json");

#[test]
fn a_bad_command_leaves_no_folder() {
    let site = site();
    site.write("notes", "mine");
    for (rest, naming) in [
        ("--shards 2", "COMMAND"),
        ("-- queens count 12", "--shards"),
        ("--shards 0 -- queens count 12", "--shards"),
        ("--shards 2 -- tour 8", "cannot be split"),
        ("--shards 2 -- queens find 8", "only `count`"),
        ("--shards 2 -- queens count 99", "99"),
        ("--shards 2 -- queens count 12 --uniqe", "--uniqe"),
        ("--shards 2 -- queens count 12 --shard 1/2", "leave out --shard"),
        ("--shards 2 -- queens count 12 --estimate", "--estimate"),
        ("--shards 2 -- match --engine random", "two engines"),
        ("--shards 2 -- match --engine random --engine ./missing", "cannot run ./missing"),
        ("--shards 2 -- match --engine random --engine '/bin/sh -c exit'", "cannot start"),
        ("--shards 2 -- match --engine random --engine '/bin/sh notes' --html notes", "this command reads"),
        ("--shards 2 -- match --engine random --engine ./missing --sprt 0,10", "cannot run ./missing"),
        ("--shards 2 -- tune --engine random --param a=5,1,9", "one engine that has options"),
        ("--shards 2 -- tune --out earlier", "give the whole command"),
        ("--shards 3 -- match --engine random --engine random --games 4", "too few games"),
        ("--shards 2 -- selfplay games --weights missing", "missing"),
        ("--shards 2 -- selfplay notes", "not a journal"),
        ("--shards 2 --sbatch --array=1-9 -- queens count 12", "--at-once"),
        ("--shards 2 --sbatch '--comment=two words' -- queens count 12", "'words' is not an option"),
        ("--shards 2 --sbatch --cluster=far -- queens count 12", "set SLURM_CLUSTERS"),
        ("", "holds no plan"),
    ] {
        let refusal = site.attempt(&format!("cluster submit run {rest}")).saying(naming);
        assert!(matches!(refusal.status, Some(1 | 2)), "{rest}");
        assert!(!site.path("run").exists(), "{rest}");
    }
    assert_eq!(site.read("notes"), "mine");
}

#[test]
fn a_folder_keeps_to_one_command() {
    let site = site();
    site.run("cluster plan n --shards 2 -- queens count 12");
    let plan = site.read("n/plan.json");
    site.run("cluster plan n --shards 2 -- queens count 12");
    site.fails("cluster plan n --shards 2 -- queens count 13", "is for `fivefold queens count 12`");
    site.fails("cluster plan n --shards 3 -- queens count 12", "is for `--shards 2`");
    site.fails("cluster run n 3", "from 1 to 2");
    site.fails("cluster submit n", "no squeue on the PATH");
    assert_eq!(site.read("n/plan.json"), plan);

    site.run("cluster run n 1");
    site.run("queens count 11 --shard 2/2 --journal n/shards/2.journal");
    site.fails("cluster merge n", "is not shard 2/2 of N=12");
    fs::remove_file(site.path("n/plan.json")).unwrap();
    site.fails("cluster plan n --shards 2 -- queens count 13", "in the way");
}

#[test]
fn no_shard_runs_with_other_openings() {
    let site = site();
    site.write("openings.txt", "0,0\n1,1\n");
    site.run("cluster plan m --shards 2 -- match --engine random --engine random --openings openings.txt");
    site.write("openings.txt", "0,0\n2,2\n");
    for step in ["run m 1", "submit m"] {
        site.fails(&format!("cluster {step}"), "have changed");
    }
}

#[test]
fn a_plan_of_version_1_still_opens() {
    let site = site();
    site.write("plan.json", PLAN_V1);
    let script = site.run("cluster script .").stdout;
    assert!(["--time=10", "--mem=1G", "--array=1-3%2"].iter().all(|word| script.contains(word)), "{script}");
    run_unfinished(&site, ".");
    assert_eq!(site.run("cluster merge .").stdout, "724 solutions\n92 up to symmetry\n");
}

#[test]
fn a_plan_with_the_option_swap2_keeps_its_rule() {
    for (rule, played) in [("", "freestyle"), ("--rule renju", "renju")] {
        let site = site();
        let command =
            format!("match --engine random --engine random --opening-rule swap2 --games 4 --size 9 {rule}");
        site.run(&format!("cluster plan . --shards 2 -- {command}"));
        site.write(
            "plan.json",
            site.read("plan.json").replace("\"--opening-rule\",", "").replace("swap2", "--swap2"),
        );
        run_unfinished(&site, ".");
        let conditions = &site.json("cluster merge .")["conditions"];
        assert_eq!([&conditions["openings"], &conditions["rule"]], ["swap2", played]);
    }
}

#[test]
fn an_unreadable_plan_is_named_and_kept() {
    let site = site();
    for (text, naming) in [
        (r#"{ "version": 2 }"#, "needs a newer Fivefold"),
        (&PLAN_V1[..40], "plan.json cannot be read"),
        (&PLAN_V1.replace("\"shards\": 3", "\"shards\": 0"), "0 shards"),
    ] {
        site.write("plan.json", text);
        site.fails("cluster plan . --shards 3 -- queens count 10", naming);
        assert_eq!(site.read("plan.json"), text);
    }
}
