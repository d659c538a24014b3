"""Puts the teacher's search to use.

A duel plays it against the engine, with both sides of each opening. A verdict prints each opening with the network's
value, the search's value, and the chance of a draw; without --openings, it finds random ones that look even.
"""

import argparse
from pathlib import Path

import network
import options
from pool import LARGE_SIDE, USUAL_SIDE, Jobs, Pool


def duel_summary(jobs: Jobs, lines: list[str]) -> str:
    wins, draws, losses = ([float(line) for line in lines].count(result) for result in (1, 0, -1))
    score = (wins + draws / 2) / len(lines)
    return f"{jobs.playouts} playouts against {jobs.nodes} nodes: +{wins} ={draws} -{losses}, {score:.1%}"


def arguments() -> argparse.Namespace:
    parser = options.parser(__doc__)
    parser.add_argument("task", choices=["duel", "verdict"])
    parser.add_argument("teacher", type=Path, help="the teacher's weights")
    parser.add_argument("--openings", type=options.openings, default=[], help="a file with an opening on each line")
    parser.add_argument("--rule", default="freestyle", help="the rule, by the engine's name for it")
    parser.add_argument("--side", type=int, choices=[USUAL_SIDE, LARGE_SIDE], default=USUAL_SIDE, help="of the board")
    parser.add_argument("--count", type=options.positive, default=256, help="games to play, or openings to find")
    parser.add_argument("--playouts", type=options.positive, default=64, help="of the teacher, for each move")
    parser.add_argument("--nodes", type=options.positive, default=10_000, help="of the engine, for each move")
    parser.add_argument("--engine-weights", default="embedded", help="a weights file for the engine")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    jobs = Jobs(
        args.task, args.playouts, args.nodes, rule=args.rule, openings=args.openings, engine_weights=args.engine_weights
    )
    count = len(args.openings) if args.openings and args.task == "verdict" else args.count
    lines = Pool(network.load(args.teacher), args.side, count).lines(jobs)
    print(duel_summary(jobs, lines) if args.task == "duel" else "\n".join(lines))


if __name__ == "__main__":
    main()
