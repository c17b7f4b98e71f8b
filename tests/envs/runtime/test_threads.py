import signal
import threading
import time

import numpy as np
import pytest

from meeplegym.envs.runtime.threads import interruptibly


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="only POSIX sends a signal to one thread")
@pytest.mark.parametrize("seconds_left", [20, 0])
def test_ctrl_c_is_answered_even_if_it_lands_on_a_jobs_own_thread(seconds_left):
    halt, halted = np.zeros(1, bool), []

    def job():
        time.sleep(0.05)  # until the main thread waits
        signal.pthread_kill(threading.get_ident(), signal.SIGUSR1)
        gives_up = time.monotonic() + seconds_left
        while not halt[0] and time.monotonic() < gives_up:
            time.sleep(0.01)
        halted.append(bool(halt[0]))
        return 0

    earlier = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            interruptibly([job], halt)
    finally:
        signal.signal(signal.SIGUSR1, earlier)
    assert halted == [seconds_left > 0] and not halt[0]
