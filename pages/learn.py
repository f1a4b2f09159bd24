"""Learn: from one tree to a forest in ten steps."""

from forest_ui.pages.learn.lesson import current_place, heading, lesson, toolbar

place = current_place()
toolbar(place)
heading(place)
lesson(place)
