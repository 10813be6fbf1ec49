"""Asks the server about a run."""

import os
import time
import weakref
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any, Literal, cast

import numpy as np

from .adapter import Adapter
from .answer import Answer
from .auditing import Progress, policy_message, result_of
from .checks import CheckResults, Paths, read_checks
from .errors import ElsewiseError, say
from .goals import up
from .naming import find_run
from .options import Options, checked
from .report import Report
from .rescue import Rescue
from .spaces import Layout
from .tables import Table, Views
from .transport.address import given_runs
from .transport.lending import Lender, Loan
from .transport.link import Link
from .transport.server import Server, Subscription
from .transport.simulating import Recipe, SimulatorLoan
from .transport.wire import Message, as_array

_LATENT_METHODS = ("interpolation", "gradient", "gravitational")
_CATCH_UP_SECONDS = 120
_DELIVERY_SECONDS = 30


class Run:
    """One run on a server. `timeout` is always in seconds; without it, a call waits for the run's first model."""

    def __init__(self, server: Server, name: str, link: Link | None = None, options: Options | None = None) -> None:
        """`link` is how this process records the run, if it does. `options` may hold an adapter's functions."""
        self._options: Options = (link.options if link else {}) | (options or {})
        self._loan: Loan | None = None
        self._simulator: SimulatorLoan | None = None
        self.server, self.name, self._link, self._caught_up = server, name, link, False

    def info(self) -> dict[str, Any]:
        """Its state, steps, policies, model and more."""
        runs = {run["name"]: run for run in self.server.runs()}
        if self.name not in runs:
            raise ElsewiseError(f'there is no run "{self.name}"; the server has {list(runs)[:10]}', "not_found")
        return runs[self.name]

    def explain(self, query: Mapping[str, Any] | None = None, /, timeout: float | None = None, **keys: Any) -> Answer:
        """`explain(step=120, goals=[up("value")], freeze=["cart position"])`, or the same as a dict."""
        return self.explain_all([{**(query or {}), **keys}], timeout)[0]

    def explain_all(self, queries: Iterable[Mapping[str, Any]], timeout: float | None = None) -> list[Answer]:
        asked = [self._query(query) for query in queries]
        messages = [{"type": "explain", "run": self.name, "query": query, "wait": True} for query in asked]
        moments = [query for query in asked if "episode" not in query]
        walks = any(query.get("raw") or query.get("method") in _LATENT_METHODS for query in moments)
        self._catch_up(timeout, uses_model=bool(moments), needs_model=walks)
        answers = self.server.requests(messages, timeout)
        return [self._answer(data, query.get("observation")) for data, query in zip(answers, asked, strict=True)]

    def rescue(self, episode: int, by: float | None = None, timeout: float | None = None, **keys: Any) -> Rescue:
        """What would have raised that episode's return by so much, or else half way to the run's better episodes."""
        return cast(Rescue, self.explain({"episode": episode, "goals": [up("return", by)], **keys}, timeout))

    def simulate(self, env: Any, workers: int = 1, ray: str | None = None) -> "Run":
        """Offers the run a simulator until it is closed: a Gymnasium id, a function that makes one, or one to copy.

        With `ray`, the workers run on the Ray cluster at that address.
        """
        recipe, server, name = env if isinstance(env, Recipe) else Recipe(env), self.server, self.name
        if self._simulator:
            self._simulator.end()
        self._simulator = SimulatorLoan(recipe, workers, lambda: (server.address, name), ray)
        weakref.finalize(self, self._simulator.end)
        self._await(self._simulator, "simulator")
        return self

    def policies(self) -> list[dict[str, Any]]:
        """Those that can be asked: each one's `version`, the `step` at which it began to act, and its mean `return`."""
        return self._view("policies", {}, 60)  # type: ignore[no-any-return]

    def assess(self, observation: Any, timeout: float | None = None, policy: int | None = None) -> dict[str, Any]:
        """The outcomes of any observation, and who vouches for them: by default, the latest policy."""
        message = {"type": "assess", "run": self.name, "observation": self._observation(observation), "wait": True}
        message["policy"] = policy
        self._catch_up(timeout)
        return self.server.request(message, timeout)  # type: ignore[no-any-return]

    def episodes(self, timeout: float | None = None) -> Table:
        """A row for each episode: its steps, return, ending, policy and mean outcomes."""
        return Views(self.server, self.name, timeout).episodes()

    def highlights(self, outcome: str | None = None, timeout: float | None = None) -> Table:
        """The moments at both extremes of that outcome, or of each."""
        return Views(self.server, self.name, timeout).highlights(outcome)

    def drivers(self, timeout: float | None = None) -> Table:
        """Each feature's share in an outcome's counterfactuals: overall, where `policy` is None, and by policy."""
        # Unlike a view, this waits until the run can be asked about.
        self.assess(self.layout.join(rows[0] for rows in self.layout.example()), timeout)
        return Views(self.server, self.name, timeout).drivers()

    def why_not(
        self, step: Any, action: int | str | None = None, factor: int = 0, timeout: float | None = None
    ) -> Table:
        """For a step or each of several, the missing evidence for that action, or else for the nearest other."""
        return Views(self.server, self.name, timeout).why_not(np.ravel(step).tolist(), action, factor)

    def audit(
        self,
        agent: Any = None,
        *,
        seed: int = 0,
        timeout: float | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> Report:
        """What is wrong with a policy: by default the latest that the run keeps.

        `agent` is a version, or what `add_witness` takes, with its `options`. It may be a dict of `model` and those.
        """
        return Report(self._job("audit", {"agent": agent}, options, timeout, progress, seed=seed), self._view)

    def compare(
        self,
        agent: Any = None,
        against: Any = None,
        *,
        seed: int = 0,
        timeout: float | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> Report:
        """How two policies differ: by default the run's latest and earliest. Each is given as for `audit`."""
        policies, options = {"agent": agent, "against": against}, {"other_policy": True} | options
        return Report(self._job("compare", policies, options, timeout, progress, seed=seed), self._view)

    def check(
        self,
        checks: Paths,
        agent: Any = None,
        *,
        timeout: float | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> CheckResults:
        """Runs saved checks, or folders of them, on a policy that is given as for `audit`. They may be of any run."""
        files, options = read_checks(checks), {"other_policy": True} | options
        return CheckResults(self._job("check", {"agent": agent}, options, timeout, progress, checks=files))

    def subscribe(
        self, topic: Literal["answers", "steps", "training"], timeout: float | None = None, **keys: Any
    ) -> Subscription[Any]:
        """Iterate over it for an Answer to each match of a standing question, or for the other topics' dicts."""
        readers: dict[str, Callable[[Any], Any]] = {"answers": self._answer, "steps": self._steps}
        return Subscription(self.server, {"topic": topic, "run": self.name, **keys}, readers.get(topic, dict), timeout)

    def close(self) -> None:
        for loan in filter(None, (self._loan, self._simulator)):
            loan.end()
        self._loan = self._simulator = None
        self.server.close()

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Run({self.name!r} at {self.server.address.url})"

    @cached_property
    def layout(self) -> Layout:
        info = self.info()
        if "spec" not in info:
            raise ElsewiseError(info["problem"])
        return Layout(info["spec"]["observation_space"])

    def _lend(self) -> None:
        """No question is asked before the server has the user's own rules."""
        if not self._loan and any(name in self._options for name in Adapter.OPTIONS):
            server, name = self.server, self.name
            self._loan = Loan(Adapter(self._options, self.layout), lambda: (server.address, name))
            weakref.finalize(self, self._loan.end)
        self._await(self._loan, "adapter")
        self._await(self._simulator, "simulator")

    def _await(self, loan: Lender | None, what: str) -> None:
        if loan and not loan.accepted.is_set():
            # This finds a server that has restarted.
            self.info()
            if not loan.accepted.wait(_DELIVERY_SECONDS):
                raise ElsewiseError(f"{self.server.address.url} did not take the {what}", "unavailable")

    def _catch_up(self, timeout: float | None, uses_model: bool = True, needs_model: bool = False) -> None:
        """A question follows the steps and policy that this process has just sent.

        The first also waits for the model to learn that policy, because its proposals and default goals come from it.
        Where there is no model yet, that policy answers by itself what it can.
        """
        self._lend()
        if not self._link:
            return
        self._link.wait_until_stored(time.monotonic() + min(timeout or _DELIVERY_SECONDS, _DELIVERY_SECONDS))
        if not uses_model:
            return
        awaited = None if self._caught_up else self._link.stored_policy
        if awaited is not None and not needs_model and not self.info()["model"]:
            return
        deadline = time.monotonic() + min(timeout or _CATCH_UP_SECONDS, _CATCH_UP_SECONDS)
        if awaited is not None:
            # To follow its training is to ask about the run, which then trains before any other.
            with self.subscribe("training", timeout):
                self._await_policy(awaited, deadline)
        self._caught_up = True

    def _await_policy(self, awaited: int, deadline: float) -> None:
        while True:
            info = self.info()
            learned = (info["model"] or {}).get("policy_version")
            if learned is not None and learned >= awaited:
                break
            if "problem" in info or not info["steps"] + info["producers"] or time.monotonic() > deadline:
                say(f"the model has not learned policy {awaited} yet, so fewer counterfactuals may be found")
                break
            time.sleep(0.05)

    def _job(
        self,
        topic: str,
        policies: dict[str, Any],
        options: dict[str, Any],
        timeout: float | None,
        progress: Progress | None,
        **keys: Any,
    ) -> Any:
        self._catch_up(timeout, uses_model=False)
        keys |= {key: policy_message(self.layout, policy, options) for key, policy in policies.items()}
        return result_of(self.server, {"topic": topic, "run": self.name, **keys}, timeout, progress)

    def _view(self, name: str, params: Message, timeout: float | None = None) -> Any:
        return self.server.request({"type": "view", "run": self.name, "name": name, "params": params}, timeout)

    def _query(self, query: Mapping[str, Any]) -> Message:
        given = {key: value for key, value in query.items() if value is not None}
        given |= {key: [given[key]] for key in ("goals", "freeze") if isinstance(given.get(key), str | Mapping)}
        return given | {key: self._observation(given[key]) for key in ("observation", "toward") if key in given}

    def _observation(self, observation: Any) -> Any:
        return self.layout.join(leaf[0] for leaf in self.layout.split(_keyed_by_text(observation), 1))

    def _answer(self, data: Message, observation: Any = None) -> Answer:
        if data["method"] == "rescue":
            return Rescue(data, self._film)
        return Answer(data, self.layout, partial(self._draw, observation), self._film)

    def _draw(self, observation: Any, answer: Message) -> str:
        params = {"answer": answer} | ({} if observation is None else {"observation": observation})
        return str(self._view("picture", params, 30)["svg"])

    def _film(self, answer: Message, form: str) -> bytes:
        return bytes(self._view("video", {"answer": answer, "format": form})["bytes"])

    def _steps(self, event: Message) -> Message:
        steps = {key: as_array(value) for key, value in event.items()}
        steps |= {key: steps[key].astype(np.bool_) for key in ("terminations", "truncations")}
        if "actions" in steps:
            steps["actions"] = steps["actions"].reshape(steps["count"], -1)
        if "observations" in steps:
            steps["observations"] = self.layout.join(self.layout.typed(map(as_array, steps["observations"])))
        return steps


def _keyed_by_text(value: Any) -> Any:
    return {str(key): _keyed_by_text(inner) for key, inner in value.items()} if isinstance(value, Mapping) else value


def connect(
    run: str | None = None,
    *,
    url: str | None = None,
    token: str | None = None,
    exact: bool = False,
    runs: "str | os.PathLike[str] | None" = None,
    adapter: Any = None,
    valid: Callable[[Any], Any] | None = None,
    mask: Callable[[Any], Any] | None = None,
    render: Callable[[Any], Any] | None = None,
    env: Any = None,
    workers: int = 1,
    ray: str | None = None,
) -> Run:
    """The latest run that was recorded under that name, or else this process's latest, or else the server's.

    Where several agents asked for one name, `exact` picks the run that has it, which is the first's.
    The adapter's functions serve the run until it is closed. They default to those that this process recorded it with.
    `env`, `workers` and `ray` are as for `Run.simulate`.
    """
    given: Any = {"runs": runs, "adapter": adapter, "valid": valid, "mask": mask, "render": render}
    options = checked(given)
    found = Run(*find_run(run, url, token, exact, given_runs(runs)), options)
    found._lend()
    return found if env is None else found.simulate(env, workers, ray)
