"""The server's side of the refresh loop, and what it frees."""

import gc
from unittest.mock import Mock, patch

import pytest
from streamlit.testing.v1 import AppTest

from forest_ui.session.tab import Run
from forest_ui.shell import frame


@pytest.fixture
def server():
    """Just after run 7, which set a timer."""
    step = Mock()
    run = Run(7, "forest", timer=(1.0, step))
    with patch.object(frame, "st") as st, patch.object(frame, "this_run", lambda: run):
        st.session_state = {"_runs": 7}
        yield Mock(run=run, step=step, rerun=st.rerun)


def test_a_repeated_request_steps_a_timer_once(server):
    for _ in range(3):
        frame._answer_request(Mock(), {"run": 7})
    assert server.step.call_count == 1 and server.rerun.called


def test_a_stale_request_gets_an_echo_and_costs_no_run(server):
    frame._answer_request(Mock(), {"run": 6})
    assert server.run.echoed and not server.step.called and not server.rerun.called


def test_a_missed_run_is_drawn_again_without_a_step(server):
    frame._answer_request(Mock(), {"run": 7, "missed": True})
    assert server.rerun.called and not server.step.called


def page_with_components():
    import weakref

    import streamlit as st

    from forest_ui.internals import drop_callbacks_of_gone_widgets

    class Table:
        def use(self):
            pass

    draw = st.components.v2.component("probe", js="export default () => {}")
    held = st.session_state.setdefault("held", {})
    for key in ["stays"] if held else ["stays", "goes", "button"]:
        table = Table()
        held[key] = weakref.ref(table)
        if key == "button":
            st.button("Use", on_click=table.use)
        else:
            draw(key=key, on_event_change=table.use)
    drop_callbacks_of_gone_widgets()
    known = st.runtime.scriptrunner.get_script_run_ctx().session_state._state._new_widget_state
    st.session_state["listening"] = [
        name
        for name, widget in known.widget_metadata.items()
        if widget.value_type == "json_trigger_value" and widget.callbacks
    ]


def test_what_is_gone_is_freed_and_what_is_drawn_still_listens():
    app = AppTest.from_function(page_with_components).run().run()
    assert not app.exception
    gc.collect()
    assert [key for key, table in app.session_state["held"].items() if table()] == ["stays"]
    assert ["stays" in name for name in app.session_state["listening"]] == [True]
