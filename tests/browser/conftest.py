import pytest

from tests.browser import webdrivers
from tests.browser.harness import App, Server, chromium
from tests.needs import lacking


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def new_app(browser, server):
    """Makes another user's tab: `new_app(size=(1366, 768), color_scheme="dark")`."""
    apps = []

    def make(size=(1440, 900), server=server, **options):
        viewport = {"width": size[0], "height": size[1]}
        apps.append(App(browser.new_context(viewport=viewport, **options), server))
        return apps[-1]

    yield make
    try:
        for app in apps:
            if not app.page.is_closed():
                app.check()
    finally:
        for app in apps:
            app.page.context.close()


@pytest.fixture
def app(new_app):
    return new_app()


@pytest.fixture(params=webdrivers.NAMES)
def browser_name(request):
    if missing := [name for name, path in webdrivers.programs(request.param).items() if not path]:
        lacking(f"{' and '.join(missing)} not found; .ci/run shows what to install")
    return request.param
