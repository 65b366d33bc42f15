import pytest

from boards.batch import ClimbBatch
from boards.flaws import count_flaws
from boards.frames import read_frames
from tests.support import BRAJ, KILTER


@pytest.mark.parametrize(
    ("frames", "flaws"),
    [
        (BRAJ, 0),
        (BRAJ.removeprefix("p1086r15p1113r15"), 1),  # no foot to start on
        (BRAJ + "p4729r15", 1),  # a foot in the far corner
        (BRAJ + "p1386r13", 1),  # a hold above the finish
        (BRAJ + "p1345r14", 1),  # a second finish out of reach
    ],
)
def test_each_flaw(frames, flaws):
    assert count_flaws(ClimbBatch.of(KILTER, [read_frames(frames, [KILTER])])).tolist() == [flaws]
