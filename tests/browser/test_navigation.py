def links(app):
    return [link.strip() for link in app.page.get_by_test_id("stTopNavLink").all_inner_texts()]


def test_only_one_groups_links_are_in_view(app):
    app.open("/quality", table="penguins", trees=5)
    assert "Drivers" in links(app) and "Votes" not in links(app)
    app.go_to("Votes")
    assert "Forest" in links(app) and "Drivers" not in links(app)
    assert "/votes" in app.page.url and "trees=5" in app.page.url
    app.go_to("Forest")
    app.go_to("Data")
    assert "Quality" in links(app)
    with app.rerun():
        app.page.go_back()
    assert "Votes" in links(app) and "5 trees" in app.answer
