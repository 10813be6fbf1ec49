"""A producer's connection. It lives in a thread of its own, so nothing that the server does can reach training."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from websockets.sync.client import ClientConnection

from ..adapter import Adapter
from ..errors import ElsewiseError, cause_of, say
from ..identity import Identity, RunName, new_id
from ..options import Options
from ..spaces import Layout, plain
from ..spec import Spec
from . import notices
from .address import Address, as_file_name, state_folder
from .lending import Loan
from .outbox import Outbox
from .route import Route
from .spool import Spool
from .wire import Message, connected, disown, pack, raise_if_error, unpack

Witness = Callable[[Message], Message]

_OPEN, _OFFER, _FINGERPRINT, _FINISH, _FIRST_POLICY = range(1, 6)
_FIRST_PAUSE = 1 << 40
"""Each has an id of its own, because the last may still be waiting for the disk."""
_POLL_SECONDS = 0.05
_KEPT_WITNESSES = 3


class Link:
    def __init__(self, run: str, spec: Spec, options: Options, identity: Identity, leader: bool = True) -> None:
        """Only the `leader` of a run's producers starts a server and prints the viewer's link."""
        self.asked_name = self.run = run
        """The two differ once the server has said that another agent has that name."""
        self.identity = identity
        self.refusal: str | None = None
        self.address: Address | None = None
        self.online = False
        self.stopped = False
        """The run has reached its budget."""
        self.stored_policy: int | None = None
        """The run's version for the newest policy that it has taken from this link."""
        self.tried = threading.Event()
        producer = new_id()
        opening = {"type": "open", "id": _OPEN, "run": run, "producer": producer, "spec": plain(spec)}
        self._opening = pack(
            opening | {"agent": identity.message(), "budget": int(options.get("budget_bytes", 0)) or None}
        )
        path = state_folder() / "spool" / as_file_name(f"{run}-{identity.tag}-{producer[:8]}.elsewise")
        spool = Spool(path, self._opening, options.get("spool_bytes", 1 << 30))
        self.outbox = Outbox(spool, options.get("queue_bytes", 64 << 20))
        self.options = options
        self.route = Route(options, may_start=leader)
        self._heard = 0.0
        self.adapter = Adapter(options, Layout(spec["observation_space"]))
        self._paused_at: int | None = None
        self._told_pause: int | None = None
        self._leader = leader
        self._witnesses: dict[int, Witness] = {}
        self._memory: int | None = None
        self._said: set[str] = set()
        self._sent = 0
        self._sent_policy: bytes | None = None
        self._unanswered_offer = False
        self._socket: socket.socket | None = None
        self._closing = threading.Event()
        self._concluding = threading.Lock()
        self.over = self._finished = False
        self._loan = Loan(self.adapter, self._target) if leader and self.adapter.parts else None
        self._thread = threading.Thread(target=self._keep_connected, name="elsewise link", daemon=True)
        self._thread.start()

    @property
    def heard_locally(self) -> float:
        """When a server on this machine was last seen to start or to take something."""
        return max(self.route.last_start, self._heard if self.address and self.address.runs else 0)

    def upload(self, version: int, onnx: bytes) -> None:
        request = _FIRST_POLICY + version
        self.outbox.put_policy(request, pack({"type": "policy", "id": request, "version": version, "onnx": onnx}))

    def offer(self, version: int, witness: Witness, memory: int | None = None) -> None:
        """`memory` is the size of a recurrent policy's state."""
        self._memory = memory
        self._witnesses = dict([*self._witnesses.items(), (version, witness)][-_KEPT_WITNESSES:])
        self._unanswered_offer = True

    def wait_until_stored(self, deadline: float) -> None:
        """Returns once a working server has the steps and the policy so far, so that a question is about those."""
        seq, policy = self.outbox.seq, self.outbox.policy
        while self.online and time.monotonic() < deadline:
            if self.outbox.acknowledged >= seq and not (policy and self.outbox.policy) and not self._unanswered_offer:
                return
            time.sleep(0.002)

    def wait_until_sent(self, deadline: float) -> None:
        """For a process that may be killed without notice: returns once a working socket has taken everything."""
        self.tried.wait(max(0, deadline - time.monotonic()))
        while (
            self.online
            and (
                self._sent < self.outbox.seq
                or self.outbox.policy not in (None, self._sent_policy)
                or self._owes_pause()
            )
            and time.monotonic() < deadline
        ):
            time.sleep(0.002)

    def pause(self) -> None:
        """Tells the server that training has ended, until more steps come."""
        self._paused_at = self.outbox.seq

    def finish(self, interrupted: bool = False) -> None:
        """Lets the thread deliver what is left and end. A training that had ended is not `interrupted`."""
        if not self._closing.is_set():
            self.outbox.interrupted = interrupted and self._paused_at != self.outbox.seq
        self._closing.set()

    def close(self, deadline: float) -> None:
        self.finish()
        self._thread.join(max(0, deadline - time.monotonic()))
        self._conclude()

    def disown(self) -> None:
        disown(self._socket)

    def _keep_connected(self) -> None:
        pause = 0.1
        while not self.over:
            last_try = self._closing.is_set()
            try:
                self._converse(self.route.locate())
                break
            except Exception as error:
                final = isinstance(error, ElsewiseError) and error.code not in ("unavailable", "internal")
                self.refusal = cause_of(error) if final else None
                if self.online:
                    self.online, pause, last_try = False, 0.1, False
                if not self.over:
                    refused = f'the server refused the run "{self.run}": {self.refusal}.'
                    trouble = refused if final else notices.unreachable(error, self.address)
                    self._say_once(f"{trouble} Meanwhile, steps go to {self.outbox.spool.path}")
            self.tried.set()
            self.outbox.spill()
            while final and not self._closing.wait(1):
                self.outbox.spill()
            if last_try or final:
                break
            self._closing.wait(pause)
            pause = min(2 * pause, 2)
        self._conclude()

    def _converse(self, address: Address) -> None:
        with connected(address) as connection:
            self._socket = connection.socket
            self._open(connection, address)
            offered, fingerprint, finishing = None, None, False
            # The reply to the last policy can come after the one to `finish`.
            while not self.over and not (self._finished and not self.outbox.policy):
                closing = self._closing.is_set()
                if self.stopped:
                    self.outbox.abandon()
                batch = None if finishing else self.outbox.after(self._sent)
                if batch:
                    connection.send(batch[1])
                    self._sent = batch[0]
                if (newest := self.outbox.policy) and newest is not self._sent_policy:
                    connection.send(newest)
                    self._sent_policy = newest
                if (version := max(self._witnesses, default=None)) != offered:
                    offered = version
                    connection.send(pack({"type": "offer", "id": _OFFER, "version": version, "memory": self._memory}))
                if (latest := self.outbox.fingerprint) and latest != fingerprint and not finishing:
                    fingerprint = latest
                    connection.send(pack({"type": "fingerprint", "id": _FINGERPRINT, "fingerprint": latest}))
                if self._owes_pause() and not finishing:
                    self._told_pause = self._sent
                    connection.send(pack({"type": "pause", "id": _FIRST_PAUSE + self._sent}))
                if closing and not batch and not finishing:
                    finishing = True
                    connection.send(pack(self.outbox.finish_message(_FINISH)))
                with suppress(TimeoutError):
                    self._receive(connection, unpack(connection.recv(0 if batch else _POLL_SECONDS)))

    def _open(self, connection: ClientConnection, address: Address) -> None:
        connection.send(self._opening)
        opened = raise_if_error(unpack(connection.recv(60)))["result"]
        self.run = RunName(opened["run"])
        self._sent, self._sent_policy, self._told_pause = opened["seq"], None, None
        self.outbox.acknowledge(self._sent)
        if self.address is None and self._leader:
            say(notices.recording(address, self.run, self.asked_name))
        elif self.tried.is_set():
            self._say_once(f"connected to {address.url}; sending what was kept")
        self.route.settle(address)
        self.address, self.online, self._heard = address, True, time.monotonic()
        self.tried.set()

    def _receive(self, connection: ClientConnection, message: Message) -> None:
        kind, request, self._heard = message["type"], message.get("id"), time.monotonic()
        if kind == "ack":
            self.outbox.acknowledge(message["seq"])
        elif kind == "witness":
            connection.send(self._testify(message))
        elif kind == "stop":
            self.stopped = True
            self._say_once(f"recording has stopped: {message['message']}")
        elif kind == "error":
            if "seq" in message:
                self.outbox.refuse(message["seq"], f"the server refused them: {message['message']}")
            elif message["code"] == "unavailable":
                raise_if_error(message)
            else:
                self._say_once(f"the server says: {message['message']}")
        if request == _OFFER:
            self._unanswered_offer = False
        elif kind == "result" and _FIRST_POLICY <= message["id"] < _FIRST_PAUSE:
            self.stored_policy = message["result"]["version"]
        if request is not None:
            self.outbox.acknowledge_policy(request)
        self._finished = self._finished or request == _FINISH

    def _owes_pause(self) -> bool:
        return self._paused_at == self._sent == self.outbox.seq != self._told_pause

    def _target(self) -> tuple[Address, str] | None:
        return (self.address, self.run) if self.address and self.online else None

    def _say_once(self, notice: str) -> None:
        if notice not in self._said:
            self._said.add(notice)
            say(notice)

    def _testify(self, call: Message) -> bytes:
        reply = {"type": "outputs", "call": call["call"]}
        try:
            if not (witness := self._witnesses.get(call["version"])):
                raise ElsewiseError(f"the frozen policy of version {call['version']} is no longer kept")
            return pack(reply | witness(call))
        except Exception as error:
            return pack({**reply, "error": cause_of(error)})

    def _conclude(self) -> None:
        with self._concluding:
            if self.over:
                return
            self.over, self.online = True, False
            self.tried.set()
            if self._loan:
                self._loan.end()
            self.outbox.seal()
            spool = self.outbox.spool
            if spool.size and self.address:
                say(notices.undelivered(spool.path, self.address))
            elif spool.size:
                say(notices.unsent(spool.path, self.run, self.identity.tag, self.route, bool(self.refusal)))
            if self.outbox.dropped:
                say(f'{self.outbox.dropped} steps of "{self.run}" were dropped')
