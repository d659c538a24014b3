"""A trained teacher is lost if its inputs change, as they would if the library numbered its patterns otherwise."""

import unittest
import zlib

import network
from pool import USUAL_SIDE, Jobs, Pool

# A quiet position, an open three to answer, a double three that renju forbids, and the threats of a four-three
# and of a longer win by fours.
OPENINGS = ["h8i9", "h8a1i8a4j8", "g8a1i8o3h7a12h9o14b2", "h8g8i8a1j8a4k9a15k10", "k10h8f8e6i9i8k6h7j5h11k8j9"]
CHECKSUMS = {"freestyle": 0x92C908A9, "standard": 0xCE04B067, "renju": 0x71A66AE2, "caro": 0xD665E5F5}


class Inputs(unittest.TestCase):
    def test_they_are_those_that_the_teacher_learned_from(self) -> None:
        weights = network.converted(network.initial(network.POOL_EVERY, network.PEAKS), network.PLAYING_TYPE)
        pool = Pool(weights, USUAL_SIDE, len(OPENINGS))
        for rule, checksum in CHECKSUMS.items():
            with self.subTest(rule):
                pool.start(Jobs("verdict", playouts=1, rule=rule, openings=OPENINGS))
                self.assertEqual(pool.step(), len(OPENINGS))
                self.assertEqual(zlib.crc32(pool.inputs.numpy().tobytes()), checksum)
