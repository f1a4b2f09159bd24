from forest_ui.page import *

f = current_forest()
answer(f"{f.n_trees} trees", "x")
tree_picker(f)
row_picker()
chart({"data": [{"y": f.oob_curve.error}]}, key="c", alt="c")
