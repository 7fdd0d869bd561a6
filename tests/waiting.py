import time


def until(condition):
    """The limit only keeps a broken test from hanging."""
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("the condition never came true")
