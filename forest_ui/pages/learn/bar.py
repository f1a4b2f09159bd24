"""The way through the lessons: Back, Next, the steps, their parts and the two routes."""

from html import escape

import streamlit as st

from forest_ui.page import component, controlled, page_view, workspace
from forest_ui.pages.learn import script
from forest_ui.pages.learn.place import Bookmark, Place
from forest_ui.present import glossary

_ROUTES = {False: "Ten minutes", True: "Full course"}


def current_place() -> Place:
    if "lesson_place" not in st.session_state:
        mark = page_view(Bookmark)
        mark.follow(st.query_params.to_dict())
        st.session_state["lesson_place"] = Place(mark)
    place: Place = st.session_state["lesson_place"]
    # Another table has another view, and the place goes along.
    workspace().view.pages[Bookmark.__name__] = place.mark
    return place


def toolbar(place: Place) -> None:
    buttons = {"required": True, "label_visibility": "collapsed"}
    with st.container(key="lesson-bar", horizontal=True, vertical_alignment="center"):
        is_first, is_last = (place.beside(way) is None for way in (-1, 1))
        st.button("Back", "lesson-back", on_click=place.turn, args=(-1,), disabled=is_first)
        place.controlled(
            st.segmented_control,
            "Step",
            current=place.part.step,
            on_change=place.go_to_step,
            key="lesson-step",
            options=range(1, script.parts()[-1].step + 1),
            **buttons,
        )
        st.button(
            "Next", "lesson-next", on_click=place.turn, args=(1,), disabled=is_last, type="primary"
        )
        controlled(
            st.segmented_control,
            "Route",
            current=place.mark.full,
            on_change=lambda full: setattr(place.mark, "full", full),
            key="lesson-route",
            options=list(_ROUTES),
            format_func=_ROUTES.get,
            **buttons,
        )
        with st.popover("Glossary", key="lesson-glossary", on_change="rerun") as popover:
            if popover.open:
                st.html(_glossary())
        data = {"query": place.mark.query(), "pressed": place.pressed}
        css = "lessons/lessons.css"
        component("lessons/keys.js", data, key="lesson-keys", on_event=place.press, css=css)


def heading(place: Place, title: str) -> None:
    part, route = place.part, place.route
    siblings = {sibling.words.get("name"): sibling for sibling in script.parts_of(part.step)}
    where = f"{route.index(part) + 1} of {len(route)}" if part in route else "From the full course"
    with st.container(key="lesson-heading", horizontal=True, vertical_alignment="center"):
        st.html(f'<h1 class="lx-title">{part.step}. {title}</h1>', width="content")
        if len(siblings) > 1:
            place.controlled(
                st.pills,
                "Part",
                current=part.words["name"],
                on_change=lambda name: place.go(siblings[name]),
                key=f"lesson-part-{part.step}",
                options=list(siblings),
                required=True,
                label_visibility="collapsed",
                wrap=True,
            )
        st.html(f'<span class="lx-small lx-where">{where}</span>', width="content")


def _glossary() -> str:
    entries = (
        f"<dt>{escape(term.name)}</dt><dd>{escape(term.means)}</dd>"
        for term in sorted(glossary.terms(), key=lambda term: term.name.casefold())
    )
    return f'<dl class="lx-glossary" tabindex="0">{"".join(entries)}</dl>'
