"""What the commands' options share."""

import argparse
from collections.abc import Callable
from pathlib import Path


def parser(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)


def at_least(least: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"it must be at least {least}")
        return int(text)

    return integer


positive = at_least(1)


def add_pools(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pools", type=positive, default=17, help="threads that play; about one for each core")
    parser.add_argument("--games", type=positive, default=384, help="games at once in each pool, and so in a batch")


def openings(path: str) -> list[str]:
    """A file with the moves of an opening on each line."""
    try:
        lines = Path(path).read_text("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise argparse.ArgumentTypeError(f"cannot read {path} as UTF-8 text: {error}") from error
    found = [moves for line in lines if (moves := line.partition("#")[0].strip())]
    if not found:
        raise argparse.ArgumentTypeError(f"{path} has no openings")
    return found
