"""An exported player plays all three seats of one deal. This needs only onnxruntime and numpy.

doudizhu export deeprocket --out player.onnx
python examples/exported.py player.onnx
"""

import sys

import numpy as np
import onnxruntime

RANKS = "3456789TJQKA2SB"

session = onnxruntime.InferenceSession(sys.argv[1])
inputs = {one.name: np.zeros(one.shape, np.float32) for one in session.get_inputs()}

deck = np.random.default_rng().permutation(np.repeat(range(15), [4] * 13 + [1, 1]))
hands = [np.bincount(part, minlength=15) for part in np.split(deck, [20, 37])]
inputs["public"][:] = np.bincount(deck[:3], minlength=15)

turn = 0
while all(hand.any() for hand in hands):
    seat = turn % 3
    inputs["hand"][:], inputs["turns"][:] = hands[seat], turn
    move = session.run(["move"], inputs)[0].astype(int)
    print(f"{seat},{''.join(np.repeat(list(RANKS), move)) or 'pass'}")
    hands[seat] -= move
    inputs["moves"][turn] = move
    turn += 1
