//! Submitting, to stand-ins for Slurm's programs.

use std::fs;
use std::os::unix::fs::symlink;

use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use super::dealing::TEST;
use super::site;
use crate::common::Folder;

const FIRST_JOB: usize = 101;

/// The arguments of one call of `sbatch`.
#[derive(Debug, PartialEq)]
struct Job(Vec<String>);

impl Job {
    /// The value that counts, which is the last.
    fn option(&self, name: &str) -> Option<&str> {
        self.0.iter().rev().find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
    }
}

impl Folder {
    fn with_slurm() -> Self {
        let site = site();
        fs::create_dir(site.path("bin")).unwrap();
        for tool in ["sbatch", "scancel", "squeue"] {
            let mock = format!("{}/tests/cluster/mocks/{tool}", env!("CARGO_MANIFEST_DIR"));
            symlink(mock, site.path("bin").join(tool)).unwrap();
        }
        site.write("bin/queue", "");
        site
    }

    fn jobs(&self) -> Vec<Job> {
        let calls = (FIRST_JOB..).map_while(|job| fs::read_to_string(self.path(&format!("bin/{job}"))).ok());
        calls.map(|call| Job(call.split_terminator('\0').map(str::to_owned).collect())).collect()
    }

    /// Makes `squeue` list these tasks, under the name of the first job.
    fn hold(&self, tasks: &[&str]) {
        let name = self.jobs()[0].option("--job-name").unwrap().to_owned();
        let lines: Vec<_> = tasks.iter().map(|task| format!("{task} {name}\n")).collect();
        self.write("bin/queue", &(lines.concat() + "77 1 RUNNING another-00000000\n"));
    }

    /// Runs a job as a node would, and returns its stderr.
    fn execute(&self, job: &Job, task: u32) -> String {
        let mut shell = self.program("/bin/sh");
        shell.args(["-c", job.option("--wrap").unwrap()]).current_dir("/");
        shell.env("SLURM_ARRAY_TASK_ID", task.to_string()).env("SLURM_CPUS_PER_TASK", "3");
        String::from_utf8(shell.assert().success().get_output().stderr.clone()).unwrap()
    }
}

#[test]
fn only_shards_that_are_neither_finished_nor_queued_are_submitted() {
    let site = Folder::with_slurm();
    let first = site.run("cluster submit n --shards 6 -- queens count 12").stdout;
    assert_eq!(first, "job 101: shards 1-6\njob 102: the merge\n");
    assert!(site.execute(&site.jobs()[0], 1).contains("shard 1/6, cores: 3"));
    site.hold(&["101 3 RUNNING", "101 6 PENDING", "102 N/A PENDING"]);
    let states = json!({ "finished": [1], "running": [3], "pending": [6], "unfinished": [2, 4, 5] });
    assert_eq!(site.json("cluster status n")["shards"], states);

    site.command("cluster submit n").env("SQUEUE_PARTITION", "other").assert().success();
    let jobs = site.jobs();
    assert_eq!(jobs[1].option("--dependency"), Some("afterany:101"));
    assert_eq!(jobs[2].option("--array"), Some("2,4-5"));
    assert_eq!(jobs[3].option("--dependency"), Some("afterany:101:102:103"));

    let nothing = json!({ "shards": [], "array_job": null, "merge_job": null });
    (2..=5).for_each(|task| _ = site.execute(&jobs[0], task));
    assert_eq!(site.json("cluster submit n"), nothing);
    site.execute(&jobs[0], 6);
    site.hold(&[]);
    assert_eq!(site.run("cluster submit n").stdout, "job 105: the merge\n");
    site.execute(&site.jobs()[4], 0);
    assert_eq!(site.read("n/result.txt"), "14200 solutions\n");
    assert!(!site.path("bin/cancelled").exists());
    assert_eq!(site.json("cluster submit n"), nothing);
}

#[test]
fn the_shard_that_ends_a_test_cancels_those_that_have_not_started() {
    let site = Folder::with_slurm();
    site.run(&format!("cluster submit t --shards 3 -- {TEST}"));
    site.hold(&["101 1 RUNNING", "101 3 PENDING", "102 N/A PENDING"]);
    site.execute(&site.jobs()[0], 1);
    assert_eq!(site.read("bin/cancelled"), "--state=PENDING 101\n");
    assert_eq!(site.json("cluster submit t")["shards"], json!([]));
}

#[test]
fn options_are_passed_on_and_kept_until_others_are_given() {
    let site = Folder::with_slurm();
    let options = "--sbatch '-p short --cpus-per-task=8' --sbatch -Jmine --merge-sbatch --time=5 --at-once 2";
    site.run(&format!("cluster submit n --shards 4 {options} -- queens count 12"));
    site.run("cluster submit n");
    site.run("cluster submit n --sbatch --cpus-per-task=2 --at-once 0");
    let jobs = site.jobs();
    assert!(jobs[..2].iter().all(|job| job.0.windows(2).any(|words| words == ["-p", "short"])));
    assert!(jobs[0].option("--job-name").unwrap().starts_with("mine-"));
    let asks = |job: usize| ["--array", "--cpus-per-task", "--time"].map(|name| jobs[job].option(name));
    assert_eq!([asks(0), asks(1)], [[Some("1-4%2"), Some("8"), None], [None, Some("1"), Some("5")]]);
    assert_eq!(jobs[2], jobs[0]);
    assert_eq!([asks(4), asks(5)], [[Some("1-4"), Some("2"), None], asks(1)]);
}

#[test]
fn text_stays_text_and_the_script_makes_the_same_calls() {
    let site = Folder::with_slurm();
    let text = "it's \"50%a\" $HOME `id`; \\\n#SBATCH *";
    let quoted = shlex::try_quote(text).unwrap();
    let comment = format!("--comment={quoted}");
    let comment = shlex::try_quote(&comment).unwrap();
    let command = format!("selfplay {quoted}.journal --games 1 --nodes 64 --size 9");
    let script =
        site.run(&format!("cluster script {quoted} --shards 1 --sbatch {comment} -- {command}")).stdout;
    assert_eq!(site.jobs(), []);
    site.program("/bin/sh").args(["-c", &script]).assert().success();
    site.run(&format!("cluster submit {quoted}"));

    let jobs = site.jobs();
    assert_eq!(jobs[0], jobs[2]);
    assert_eq!(jobs[1].0.join(" ").replace("afterany:101", "afterany:103"), jobs[3].0.join(" "));
    assert_eq!(jobs[0].option("--comment"), Some(text));
    site.execute(&jobs[0], 1);
    site.execute(&jobs[1], 0);
    assert!(site.path(&format!("{text}.journal")).is_file());
}

#[test]
fn no_job_is_sent_where_squeue_would_not_look() {
    let site = Folder::with_slurm().with_env("SBATCH_CLUSTERS", "far");
    site.refuses("cluster submit n --shards 2 -- queens count 12", "SBATCH_CLUSTERS must be unset");
    site.refuses("cluster script n", "set SLURM_CLUSTERS");
    assert_eq!(site.jobs(), []);
    let site = site.with_env("SLURM_CLUSTERS", "far");
    site.run("cluster submit n --sbatch --time=5");

    site.write("n/plan.json", site.read("n/plan.json").replace("--time=5", "--cluster=other"));
    site.refuses("cluster submit n", "--clusters cannot be passed on");
    assert_eq!(site.jobs().len(), 2);
}

#[test]
fn slurms_refusals_are_shown_and_a_second_try_adds_what_is_missing() {
    let site = Folder::with_slurm();
    let submit = "cluster submit n --shards 2 --merge-sbatch --partition=none -- queens count 12";
    site.fails(&submit.replace("merge-", ""), "invalid partition");
    assert_eq!(site.jobs(), []);
    site.fails(&submit.replace("--shards", "--sbatch '' --shards"), "the shards are job 101");
    site.hold(&["101 1 RUNNING", "101 2 PENDING"]);
    assert_eq!(site.run("cluster submit n --merge-sbatch ''").stdout, "job 102: the merge\n");
    assert_eq!(site.jobs()[1].option("--dependency"), Some("afterany:101"));

    fs::remove_file(site.path("bin/queue")).unwrap();
    site.fails("cluster submit n", "the controller is down");
    assert_eq!(site.jobs().len(), 2);
    assert_eq!(site.json("cluster status n")["shards"], json!({ "unfinished": [1, 2] }));
}
