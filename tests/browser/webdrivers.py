"""Starts Chromium, Firefox or WebKit under Selenium, from the programs on this computer.

Playwright drives only its own builds of Firefox and WebKit, which are not the ones users have.
"""

import os
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from shutil import which

import psutil
from selenium import webdriver
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.file_detector import UselessFileDetector
from selenium.webdriver.remote.remote_connection import RemoteConnection

from tests.browser.harness import answers, free_port, system_chromium

NAMES = ("chromium", "firefox", "webkit")


def programs(browser):
    """The path of each program that `browser` needs, or None where it is not installed."""
    if browser == "chromium":
        return {"chromium": system_chromium(), "chromedriver": which("chromedriver")}
    if browser == "firefox":
        return {
            "firefox": which("firefox-esr") or which("firefox"),
            "geckodriver": which("geckodriver"),
        }
    shell = next(Path("/usr/lib").glob("*/webkit2gtk-4*/MiniBrowser"), None)
    helpers = {name: which(name) for name in ("WebKitWebDriver", "Xvfb")}
    return {"MiniBrowser": shell and str(shell), **helpers}


@contextmanager
def _running(*command, **options):
    """A program that ends with all that it started."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    with psutil.Popen(command, **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in [*process.children(recursive=True), process]:
                    with suppress(psutil.NoSuchProcess):
                        each.terminate()


def _chromium(found, downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = found["chromium"]
    only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", only_here):
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return [found["chromedriver"]], options


def _firefox(found, downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = found["firefox"]
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # or it would call home
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return [found["geckodriver"], "--host=127.0.0.1", f"--websocket-port={free_port()}"], options


def _webkit(found, downloads):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = found["MiniBrowser"]
    options.add_argument("--automation")
    return [found["WebKitWebDriver"], "--host=127.0.0.1"], options


@contextmanager
def start(browser, downloads):
    """Yields Selenium's driver of a browser that saves files in the folder `downloads`."""
    found, port, env = programs(browser), free_port(), dict(os.environ)
    recipe = {"chromium": _chromium, "firefox": _firefox, "webkit": _webkit}[browser]
    command, options = recipe(found, downloads)
    options.page_load_strategy = "eager"
    with ExitStack() as stack:
        if browser == "webkit":  # it has no headless mode, and saves files in its home
            screen = (found["Xvfb"], "-displayfd", "1", "-screen", "0", "1920x1200x24")
            display = stack.enter_context(_running(*screen, stdout=subprocess.PIPE))
            env |= {"DISPLAY": f":{int(display.stdout.readline())}", "HOME": str(downloads)}
            env |= {"GSETTINGS_BACKEND": "memory", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        service = stack.enter_context(_running(*command, f"--port={port}", env=env))
        url = f"http://127.0.0.1:{port}"
        assert answers(f"{url}/status", service), f"{command[0]} did not start"
        driver = webdriver.Remote(
            RemoteConnection(client_config=ClientConfig(url)),
            options=options,
            file_detector=UselessFileDetector(),
        )
        stack.callback(driver.quit)
        yield driver
