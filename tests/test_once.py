import gc
import weakref

import numpy as np
import pytest

from forest_core.once import once


class Owner:
    pass


def test_a_result_is_worked_out_once_and_goes_with_its_owner():
    owner = Owner()
    kept = weakref.ref(once(owner, "a", lambda: np.zeros(3)))
    assert once(owner, "a", pytest.fail) is kept()
    assert once(owner, "b", lambda: once(Owner(), "b", lambda: 2)) == 2
    del owner
    gc.collect()
    assert kept() is None


def test_work_that_was_stopped_is_done_again():
    owner = Owner()
    with pytest.raises(ZeroDivisionError):
        once(owner, "a", lambda: 1 / 0)
    assert once(owner, "a", lambda: 1) == 1
