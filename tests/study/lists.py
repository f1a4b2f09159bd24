from forest_core.export.spreadsheets import list_sheet
from forest_core.study.action_list import list_columns, make_list
from forest_core.study.decisions import ListChoices


def listed(scored, **choices):
    return make_list(list_columns(scored, None, 0), ListChoices(**choices))


def scored_sheet(scored):
    return list_sheet(listed(scored))
