"""Learn: from one tree to a forest in ten steps."""

from forest_ui.pages.learn.bar import current_place, toolbar
from forest_ui.pages.learn.lesson import lesson

place = current_place()
toolbar(place)
lesson(place)
