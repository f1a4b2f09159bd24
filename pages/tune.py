"""Can the forest be made better?"""

from forest_ui.page import current_forest
from forest_ui.pages.tune import improve
from forest_ui.pages.tune.advanced import advanced

forest = current_forest()
if forest.settings.recipe is None:
    improve.offer(forest)
else:
    improve.result(forest)
advanced(forest)
