"""Many users on one server, and memory over many changes.

python -m benchmarks.classroom [class hog memory] [--users N] [--seconds N] [--changes N]

Users speak Streamlit's protocol directly, since thirty browsers beside the server would measure
the browsers. A change is timed until its picture of the whole forest has arrived by the direct
route, and again until the run that follows has brought the study and the picture to rest.
"""

import argparse
import asyncio
import gzip
import json
import random
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.browser import noisy_csv
from forest_ui.session.examples import EXAMPLES
from forest_ui.shell.direct import TOKEN_HEADER
from tests.browser.harness import Server

_NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class User:
    """Sends what a tab on the Forest page would."""

    socket: ClientConnection

    def __init__(self, server: Server, query: str) -> None:
        self.url, self.query = server.url.replace("http", "ws") + "/_stcore/stream", query
        self.page, self.direct = "", f"{server.url}/direct/"
        self.components: dict[str, tuple[str, Any]] = {}

    async def arrive(self) -> None:
        self.socket = await connect(self.url, subprotocols=["streamlit"], max_size=None, proxy=None)  # type: ignore[list-item]
        await self._run()

    async def fill_in(self) -> None:
        while (wait := self.components["shell_run_end"][1]["again"]) is not None:
            await asyncio.sleep(wait)
            await self._run("shell_run_end", {"run": self.components["shell_run_end"][1]["run"]})

    async def change(self, rng: random.Random) -> tuple[float, float]:
        """Move one slider or redraw. Returns the seconds until it is seen whole, and at rest."""
        choices = {
            "trees": rng.choice([1, 3, 10, 50, 100, 100, 200]),
            "m": rng.randint(1, 5),
            "fraction": rng.randint(1, 20) / 20,
            "redraws": 1,
        }
        began = time.perf_counter()
        changes = dict([rng.choice(list(choices.items()))])
        seen = None
        if "redraws" not in changes:
            while (picture := await self._ask("now", changes)) and picture["n"] < picture["wanted"]:
                pass
            seen = time.perf_counter() - began
        if "trees" in changes:
            await self._ask("ahead", {})
        await self._run("shell_sliders", {"message": str(began), "changes": changes})
        await self.fill_in()
        await self._ask("now", {})
        at_rest = time.perf_counter() - began
        return seen or at_rest, at_rest

    async def _ask(self, what: str, moves: dict[str, Any]) -> Any:
        address = self.components["forest_board"][1][what]
        question = json.dumps({"moves": moves, "tree": 0, "room": [500, 220]}).encode()
        headers = {TOKEN_HEADER: address["token"]}
        request = urllib.request.Request(self.direct + address["name"], question, headers)
        body = await asyncio.to_thread(lambda: _NO_PROXY.open(request).read())
        return json.loads(gzip.decompress(body))

    async def _run(self, component: str | None = None, event: object = None) -> None:
        request = BackMsg()
        request.rerun_script.query_string = self.query
        request.rerun_script.page_script_hash = self.page
        if component:
            widget = request.rerun_script.widget_states.widgets.add()
            widget.id = _make_trigger_id(self.components[component][0], "events")
            widget.json_trigger_value = json.dumps([{"event": "event", "value": {"value": event}}])
        await self.socket.send(request.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            self.page = reply.navigation.page_script_hash or self.page
            drawn = reply.delta.new_element.bidi_component
            if drawn.component_name in ("shell_run_end", "shell_sliders", "forest_board"):
                self.components[drawn.component_name] = drawn.id, json.loads(drawn.bytes)
            if (
                reply.HasField("script_finished")
                and reply.script_finished == reply.FINISHED_SUCCESSFULLY
            ):
                return


async def seat(server: Server, n_users: int) -> list[User]:
    tables = list(EXAMPLES)
    users = [User(server, f"table={tables[i % len(tables)]}") for i in range(n_users)]
    for user in users:
        await user.arrive()
        await user.fill_in()
    return users


async def lesson(server: Server, options: argparse.Namespace) -> None:
    async def take_part(user: User, rng: random.Random) -> list[tuple[float, float]]:
        await asyncio.sleep(rng.uniform(0, 3))
        times: list[tuple[float, float]] = []
        while len(times) < options.seconds / 3:
            times.append(await user.change(rng))
            await asyncio.sleep(max(0, 3 - times[-1][1]))
        return times

    users = await seat(server, options.users)
    each = await asyncio.gather(*(take_part(u, random.Random(i)) for i, u in enumerate(users)))
    seen, at_rest = np.concatenate(each).T * 1000
    print(f"{len(users)} users, {len(seen)} changes, {server.log.count('Traceback')} errors")
    for name, times in {"picture": seen, "at rest": at_rest}.items():
        print(
            f"  {name}: median {np.median(times):.0f} ms, "
            f"95% within {np.quantile(times, 0.95):.0f} ms, slowest {times.max():.0f} ms"
        )


async def lesson_beside_a_hog(server: Server, options: argparse.Namespace) -> None:
    hog = User(server, "trees=1000")
    await hog.arrive()
    growing = asyncio.create_task(hog.fill_in())
    print("Beside one user growing 1,000 trees on 300,000 rows:")
    await lesson(server, options)
    print(f"  that user's page: {hog.components['shell_run_end'][1]['status']}")
    growing.cancel()


async def memory(server: Server, options: argparse.Namespace) -> None:
    process = psutil.Process(server.process.pid)

    def say(when: str) -> None:
        print(
            f"{when:24} {process.memory_info().rss / 1e6:5.0f} MB, {process.num_threads()} threads"
        )

    users, rng = await seat(server, len(EXAMPLES)), random.Random(0)
    await asyncio.sleep(10)  # the server is still loading kernels
    say("On arrival")
    began = sum(process.cpu_times()[:2])
    for change in range(1, options.changes + 1):
        await users[change % len(users)].change(rng)
        if change % max(1, options.changes // 8) == 0:
            say(f"After {change:,} changes")
    print(f"Server CPU a change: {(sum(process.cpu_times()[:2]) - began) / change * 1000:.0f} ms")
    for user in users:
        await user.socket.close()
    await asyncio.sleep(3)
    say("After everyone left")


def main() -> None:
    parts = {"class": lesson, "hog": lesson_beside_a_hog, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    for name, default in {"users": 30, "seconds": 60, "changes": 2000}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in options.parts:
            files = [Path(folder) / "huge.csv"] if part == "hog" else []
            for file in files:
                file.write_bytes(noisy_csv(300_000))
            with Server(*files, env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "2"}) as server:
                asyncio.run(parts[part](server, options))


if __name__ == "__main__":
    main()
