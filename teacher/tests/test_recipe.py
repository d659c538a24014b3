"""The whole recipe at the size of a toy, through the commands and the driver."""

import contextlib
import io
import re
import tempfile
import unittest
from pathlib import Path
from types import ModuleType
from unittest import mock

import torch

import distil
import judge
import label
import network
import samples
import train_teacher

POOLS = "--pools 2 --games 4"
TRAINING = f"{POOLS} --seconds 1e6 --steps 3 --batch 8 --least 8 --window 1000"


def run(command: ModuleType, arguments: str) -> str:
    """What the command prints. One process saves loading PyTorch for each."""
    with (
        mock.patch("sys.argv", [command.__name__, *arguments.split()]),
        contextlib.redirect_stdout(io.StringIO()) as out,
    ):
        command.main()
    return out.getvalue()


def add_labels(path: str, count: int) -> int:
    printed = run(label, f"teacher.pt --out {path} {POOLS} --labels {count} --seconds 1e6 --nodes 20")
    return int(printed.split()[0].replace(",", ""))


def count_samples(path: str) -> int:
    training, _ = samples.blocks_of([path])
    return len(samples.read(iter(training), 10_000, 0))


class Recipe(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.enterClassContext(contextlib.chdir(cls.enterClassContext(tempfile.TemporaryDirectory())))
        Path("openings.txt").write_text("\ufeff# Two openings\r\nh8i9j7\r\n\r\nh8, h9\r\n", "utf-8")
        run(train_teacher, f"--out teacher.pt {TRAINING} --start 1e6 --blocks 3 --width 32")

    def test_self_play_moves_every_weight(self) -> None:
        printed = run(train_teacher, f"--resume teacher.pt --out next.pt {TRAINING} --playouts 3 --nodes 20 --rates 9")
        self.assertRegex(printed, r" 3 steps, [1-9][\d,]* positions judged")
        before, after = (network.load(Path(name), torch.float32) for name in ("teacher.pt", "next.pt"))
        for name, tensor in after.items():
            self.assertTrue(tensor.isfinite().all() and not tensor.equal(before[name]), name)

    def test_the_engine_plays_with_a_student_of_the_labels(self) -> None:
        add_labels("student.labels", 200)
        run(distil, "student.labels --out student.weights --seconds 1e-9 --depth 1 --batch 8 --shuffle 1")
        duel = "duel teacher.pt --openings openings.txt --count 2 --playouts 2 --nodes 20 --engine-weights"
        self.assertEqual(sum(map(int, re.findall(r" [-+=](\d+)", run(judge, f"{duel} student.weights")))), 2)
        with self.assertRaises(SystemExit):
            run(judge, f"{duel} student.labels")

    def test_labelling_appends_and_drops_a_torn_block(self) -> None:
        path = Path("more.labels")
        first_labels, first_samples = add_labels(path.name, 50), count_samples(path.name)
        # The engine never evaluates a few of the positions, so they give no sample.
        self.assertIn(first_samples, range(1, first_labels + 1))
        whole = path.read_bytes()
        path.write_bytes(whole + whole[:-9])
        more_labels = add_labels(path.name, 50)
        self.assertTrue(path.read_bytes().startswith(whole))
        self.assertIn(count_samples(path.name) - first_samples, range(1, more_labels + 1))

    def test_verdicts_name_their_openings(self) -> None:
        lines = run(judge, "verdict teacher.pt --openings openings.txt --playouts 4").splitlines()
        self.assertCountEqual([line.split()[0] for line in lines], ["h8i9j7", "h8h9"])

    def test_other_files_are_not_written_over(self) -> None:
        before = Path("teacher.pt").read_bytes()
        with self.assertRaises(SystemExit):
            add_labels("teacher.pt", 1)
        with self.assertRaises(SystemExit), contextlib.redirect_stderr(io.StringIO()):
            run(train_teacher, f"--out teacher.pt {TRAINING}")
        self.assertEqual(Path("teacher.pt").read_bytes(), before)

    def test_a_file_without_a_teacher_is_named(self) -> None:
        with self.assertRaisesRegex(SystemExit, r"openings\.txt is damaged, or holds no teacher"):
            run(judge, "verdict openings.txt")
