from engine.runs.timing import sequential_steps, wall_seconds
from tests.runs.builders import call, started, stopped


def test_the_wait_before_a_resume_is_not_counted():
    assert wall_seconds([started(0), call(at=4), started(3600), call(at=3602), stopped(3603)]) == 7
    assert wall_seconds([]) == 0


def test_calls_in_flight_together_are_one_step():
    together = [call(at=3, seconds=2), call(at=4, seconds=3), call(at=3.5, seconds=2)]
    assert sequential_steps([started(), call(at=1), *together, call(at=5)]) == 3
