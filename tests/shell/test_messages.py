"""Messages that arrive while the server is busy lose nothing."""

import json
from unittest.mock import Mock

import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetState, WidgetStates
from streamlit.runtime.scriptrunner_utils import script_requests
from streamlit.runtime.state import SafeSessionState, SessionState

from forest_ui import internals


def message(*widgets):
    return WidgetStates(widgets=[WidgetState(**widget) for widget in widgets])


def events(*values):
    return {"id": "tree", "json_trigger_value": json.dumps([{"value": v} for v in values])}


@pytest.fixture
def merged(monkeypatch):
    name = "_coalesce_widget_states"
    monkeypatch.setattr(script_requests, name, getattr(script_requests, name))  # to be put back
    internals.merge_messages_without_loss()

    def merge(*messages):
        waiting = script_requests.ScriptRequests()
        for states in messages:
            waiting.request_rerun(script_requests.RerunData(widget_states=states))
        states = waiting.on_scriptrunner_ready().rerun_data.widget_states
        return {widget.id: widget for widget in states.widgets}

    return merge


def test_a_change_of_page_keeps_the_values_of_the_message_before_it(merged):
    typed = message({"id": "notes", "string_value": "new"}, {"id": "table", "string_value": "a"})
    found = merged(typed, message({"id": "table", "string_value": "b"}))
    assert (found["notes"].string_value, found["table"].string_value) == ("new", "b")


def test_a_components_events_are_all_kept_in_order(merged):
    found = merged(message(events(1)), message(), message(events(2)), message(events(3)))
    assert found["tree"] == WidgetState(**events(1, 2, 3))


def test_the_next_message_interrupts_the_page_but_not_the_callbacks(monkeypatch):
    name = "on_script_will_rerun"
    monkeypatch.setattr(SafeSessionState, name, getattr(SafeSessionState, name))  # to be put back
    internals.finish_every_message()
    inner = SessionState()
    state = SafeSessionState(inner, Mock(side_effect=InterruptedError))
    monkeypatch.setattr(SessionState, "_call_callbacks", lambda *_, **__: setattr(state, "done", 1))
    state.on_script_will_rerun(message())
    assert inner["done"] == 1
    with pytest.raises(InterruptedError):
        state["done"]


@pytest.mark.parametrize(("callback_asks", "shown"), [("forest", "data"), ("summary", "summary")])
def test_a_refresh_does_not_undo_a_change_of_page(monkeypatch, callback_asks, shown):
    requests, name = script_requests.ScriptRequests, "request_rerun_batch"
    monkeypatch.setattr(requests, name, getattr(requests, name))  # to be put back
    monkeypatch.setattr(internals, "get_script_run_ctx", lambda: Mock(page_script_hash="forest"))
    internals.let_the_browser_choose_the_page()
    waiting = requests()
    waiting.request_rerun(script_requests.RerunData(page_script_hash="data"))
    waiting.request_rerun_batch([script_requests.RerunData(page_script_hash=callback_asks)])
    assert waiting.on_scriptrunner_ready().rerun_data.page_script_hash == shown
