# SPDX-License-Identifier: GPL-2.0
def leaf(_):
    for _ in range(5000000):
        pass


def middle():
    # map() is native code between two functions of ours.
    list(map(leaf, [0]))


def outer():
    middle()


outer()
