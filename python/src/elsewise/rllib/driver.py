"""The driver's part. Runners have no trained critic, so it sends them a frozen copy of each whole module."""

import atexit
import time
import weakref
from functools import partial
from typing import Any

import ray
from ray import cloudpickle
from ray.rllib.core import DEFAULT_MODULE_ID

from .. import lifetime
from ..agents.agent import keeping_random_state
from ..agents.torch import TorchAgent
from ..errors import ElsewiseError, say
from ..findings import Findings
from ..options import Options, run_name
from ..spaces import Layout
from ..spec import spec_of
from ..stream import Stream
from ..teams.turns import member_run
from ..transport.address import find, given_url
from .connectors import Preparation, pieces_of, pipeline_of, recorded_kind
from .masks import Unmasked, space_beside_mask
from .memory import agent_behind
from .policy import Policy
from .runner import Briefing, brief

_SPOOL_SECONDS = 1


class Driver:
    def __init__(self, algorithm: Any, options: Options, log: bool = False) -> None:
        config = algorithm.config
        if not config.enable_env_runner_and_connector_v2:
            raise ElsewiseError("RLlib's old API stack is not supported")
        self._options = options
        self._modules = _build_modules(algorithm)
        _load_weights(self._modules, algorithm)
        pipeline = pipeline_of(algorithm)
        pieces = pieces_of(pipeline)
        self._kind = recorded_kind(algorithm)
        if self._kind == "stored" and pieces:
            say("observations are recorded as the module reads them, after the connectors")
        env_id = config.env if isinstance(config.env, str) else None
        run = run_name(options, env_id)
        self._streams: dict[str, Stream] = {}
        self._specs = {}
        self._shared = False
        self._masked: set[str] = set()
        for name, module in self._modules.items():
            stateful = module.is_stateful() or self._kind == "opaque"
            raw = self._kind != "stored" and not config.is_multi_agent
            observed = pipeline.input_observation_space if raw else module.observation_space
            if config.is_multi_agent and not stateful and (rest := space_beside_mask(module)) is not None:
                observed = rest
                self._masked.add(name)
            self._specs[name] = spec = spec_of(
                observed,
                module.action_space,
                options,
                # Arguments can change what an environment observes.
                env_id if raw and not config.env_config else None,
                env_id=env_id if raw else None,
                gamma=float(config.gamma),
                policy_kind="recurrent" if stateful else None,
                team=run if config.is_multi_agent else None,
            )
            own_run = member_run(run, name) if len(self._modules) > 1 else run
            self._streams[name] = Stream(own_run, spec, options, model=module)
        alone = self._streams.get(DEFAULT_MODULE_ID)
        self.findings = Findings(alone.link) if log and alone else None
        algorithm.cleanup = partial(self._clean_up, algorithm.cleanup)
        # Handlers run last first, so this comes before the one with which Ray kills the runners.
        atexit.register(_release, weakref.ref(algorithm.env_runner_group))

    def share(self, algorithm: Any) -> None:
        _load_weights(self._modules, algorithm)
        pieces = pieces_of(pipeline_of(algorithm)) if self._kind == "known" else []
        briefings = {}
        for name, stream in self._streams.items():
            module, layout, masked = self._modules[name], stream.layout, name in self._masked
            preparation = Unmasked(layout, int(module.action_space.n)) if masked else Preparation(layout, pieces)
            policy = Policy(module, preparation, algorithm.config.normalize_actions)
            alone = self._kind != "opaque" and not policy.module.is_stateful()
            if agent := agent_behind(pieces_of(pipeline_of(algorithm)), policy):
                stream.replace(agent)
            if stream.watched:
                stream.watched.try_out(stream.layout.example())
            if self._shared and not alone:
                stream.end_version()
            stream.count_version()
            stream.flush()
            briefings[name] = Briefing(
                stream.link.asked_name,
                stream.link.identity,
                self._specs[name],
                self._runner_options(),
                policy,
                stream.version,
                taps=self._kind != "stored"
                and not algorithm.config.is_multi_agent
                and bool(pieces_of(pipeline_of(algorithm))),
                opaque=self._kind == "opaque",
                masked=masked,
            )
        self._shared = True
        group, pickled = algorithm.env_runner_group, cloudpickle.dumps(briefings)
        if group.num_remote_workers() == 0:
            brief(pickled, group.local_env_runner)
            return
        # Straight to the actors, with no reply awaited: the group's own calls wait, and keep score of health.
        shared = partial(brief, ray.put(pickled))
        for actor in group._worker_manager.actors().values():
            actor.apply.remote(shared)

    def _runner_options(self) -> Options:
        """Other machines have neither the driver's environment nor its token file."""
        options = self._options
        address = given_url(options.get("url")) and find(options.get("url"), options.get("token"))
        if address:
            return options | {"url": address.url, "token": address.token}
        # A runner's working folder need not be the driver's.
        runs = next(iter(self._streams.values())).link.route.runs
        return options | ({"runs": runs} if runs else {})

    def _clean_up(self, clean_up: Any) -> None:
        """The runners' wait for the server and the driver's overlap."""
        with lifetime.closing(*self._streams.values()):
            clean_up()


def _release(runners: "weakref.ref[Any]") -> None:
    """Lets the runners of a script that ends without `algorithm.stop()` deliver their last steps."""
    group = runners()
    if group and ray.is_initialized() and (actors := group._worker_manager.actors()):
        deadline = time.monotonic() + lifetime.EXIT_SECONDS
        with lifetime.closing_all():
            calls = [actor.apply.remote(lambda _: lifetime.close_all()) for actor in actors.values()]
            ray.wait(calls, num_returns=len(calls), timeout=max(0, deadline - time.monotonic()) + _SPOOL_SECONDS)


def _build_modules(algorithm: Any) -> dict[str, Any]:
    with keeping_random_state():
        spec = algorithm.config.get_multi_rl_module_spec(spaces=algorithm.spaces, inference_only=False)
        return {name: module.eval() for name, module in spec.build().items()}


def _load_weights(modules: dict[str, Any], algorithm: Any) -> None:
    weights = algorithm.learner_group.get_weights()
    for name, module in modules.items():
        # RLlib's own loading skips what is missing, and an untrained critic would go unnoticed.
        if missing := set(module.state_dict()) - set(weights[name]):
            raise ElsewiseError(f"the learner has no weights for {min(missing)}")
        module.set_state(weights[name])


def saved_agent(layout: Layout, algorithm: Any, module: str | None = None) -> TorchAgent:
    """An Algorithm, such as one from a checkpoint. `module` says which of its modules, where it has several."""
    if not hasattr(algorithm, "learner_group"):
        raise ElsewiseError(f"pass the whole Algorithm, which has the critic, not a {type(algorithm).__name__}")
    modules, pieces = _build_modules(algorithm), pieces_of(pipeline_of(algorithm))
    name = next(iter(modules)) if module is None and len(modules) == 1 else module
    if name is None or name not in modules:
        raise ElsewiseError(f"module= must name one of the algorithm's modules, {sorted(modules)}, but is {module!r}")
    own = modules[name]
    _load_weights({name: own}, algorithm)
    preparation = Preparation(layout, pieces if recorded_kind(algorithm) == "known" else [])
    if algorithm.config.is_multi_agent and space_beside_mask(own) is not None:
        preparation = Unmasked(layout, int(own.action_space.n))
    policy = Policy(own, preparation, algorithm.config.normalize_actions)
    if agent := agent_behind(pieces, policy):
        return agent
    names = ", ".join(type(piece).__name__ for piece in pieces)
    raise ElsewiseError(f"the algorithm cannot be a witness, since what its connectors do is unknown: {names}")
