"""How a tree lies in memory: two 64-bit words a node, and one list of levels.

Word 1 is the link: 0 at a leaf, else `left child << 32 | feature << 8 | flags`.
The right child follows the left.

Word 0 is the cut. At a leaf it is the answer and at a number split the threshold, both as floats.
At a RANGE it is `first level << 32 | how many`. At any other category split its high half is a
place in `levels`, where a record starts: how many levels go left, how many go right, those that go
left in ascending order, those that go right. Its low half speeds up the test of a level:

- Usually it is a mask, with bit `level % 32` set for each level that goes left. With SEARCH the
  column has too many levels for that to settle it, and the record has the last word.
- With BITS it counts the bits of a mask that lies before the record, its words in reverse order.
"""

HALF = 32
LOW_HALF = 2**32 - 1
FEATURE_SHIFT = 8
FEATURE_MASK = 2**24 - 1
MASK_SHIFT = 5
MASK_LEVELS = 1 << MASK_SHIFT
RECORD_HEAD = 2

BLANK_RIGHT = 1
CATEGORY = 2
SEARCH = 4
SAW_BLANK = 8
COARSE = 16
RANGE = 32
BITS = 64
