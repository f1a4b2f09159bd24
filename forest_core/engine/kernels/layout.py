"""How a tree lies in memory: two 64-bit words a node, and one list of levels.

Word 0 is the cut. At a leaf it is the answer and at a number split the threshold, both as floats.
At a category split it is `place << 32 | mask`: the mask has bit `level % 32` set for each level
that goes left, and `levels[place]` starts the record (how many go left, how many go right, those
that go left in ascending order, those that go right).

Word 1 is the link: 0 at a leaf, else `left child << 32 | feature << 8 | flags`.
The right child follows the left.
"""

HALF = 32
LOW_HALF = 2**32 - 1
FEATURE_SHIFT = 8
FEATURE_MASK = 2**24 - 1
MASK_LEVELS = 32
RECORD_HEAD = 2

BLANK_RIGHT = 1
CATEGORY = 2
MANY_LEVELS = 4  # the mask can only rule a level out
SAW_BLANK = 8
COARSE = 16
