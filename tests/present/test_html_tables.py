from forest_ui.pages.learn import pictures
from forest_ui.present.html_tables import table_in


def test_a_drawn_table_gives_its_whole_names_and_no_pictures():
    long = "<b> & a name that is too long to be shown whole"
    rows = [[pictures.name(long), "<i></i>", "3"], ["b", "<i></i>", pictures.small("4 of 5")]]
    found = table_in(pictures.table(["Name", "Marks", "Right"], rows))
    assert found.to_dict("list") == {"Name": [long, "b"], "Right": ["3", "4 of 5"]}
