"""The state that a physics engine keeps outside Python."""

import copy
import ctypes
import struct
import sys
from typing import Any, Protocol


class Engine(Protocol):
    outlasts_reset: bool
    """Whether a state may be restored after the environment was reset again."""
    is_whole: bool
    """Whether a state holds all that a reset sets, so that going to another episode needs none."""

    def objects(self) -> list[Any]:
        """What a copy of the environment's attributes must refer to, and not copy."""

    def save(self) -> Any: ...

    def restore(self, state: Any) -> bool:
        """False, with nothing changed, if that state can no longer be had."""


def engine_of(env: Any) -> Engine | None:
    if vars(env).keys() >= {"model", "data", "mujoco_renderer"}:
        return Mujoco(env)
    if type(env).__module__ == "ale_py.env":
        return Atari(env)
    # Unless it draws, the lander makes and destroys bodies only in a reset, and then it makes a new world.
    is_known = type(env).__module__ == "gymnasium.envs.box2d.lunar_lander"
    return Box2d(env) if is_known and env.render_mode is None else None


class Mujoco:
    """All of its data, because the next reward may read positions that the last step left behind."""

    outlasts_reset = True
    # A reset may change the model, such as its masses.
    is_whole = False

    def __init__(self, env: Any) -> None:
        self._env = env

    def objects(self) -> list[Any]:
        return [self._env.model, self._env.data, self._env.mujoco_renderer]

    def save(self) -> Any:
        return copy.copy(self._env.data)

    def restore(self, state: Any) -> bool:
        import mujoco

        mujoco.mj_copyData(self._env.data, self._env.model, state)
        return True


_STICKY_FRAMES = 8
"""An action is as good as never repeated by chance for so many frames."""


class Atari:
    """The emulator's state, and the action that the next frame may repeat by chance, which that state lacks.

    That action can be neither read nor set. It is the one from which the game goes on as it really does, and holding
    it for a few frames puts it back.
    """

    outlasts_reset = is_whole = True

    def __init__(self, env: Any) -> None:
        self._ale = env.ale

    def objects(self) -> list[Any]:
        return [self._ale]

    def save(self) -> Any:
        state, actions = self._ale.cloneState(include_rng=True), self._ale.getLegalActionSet()
        expected = self._holding(actions[0])
        for action in actions:
            self.restore((state, action))
            if self._holding(actions[0]) == expected:
                self.restore((state, action))
                return state, action
        raise TypeError("the emulator does not go on from its own state as it did")

    def restore(self, state: Any) -> bool:
        emulator, action = state
        self._ale.restoreState(emulator)
        self._holding(action)
        self._ale.restoreState(emulator)
        return True

    def _holding(self, action: Any) -> Any:
        for _ in range(_STICKY_FRAMES):
            self._ale.act(action)
        return self._ale.cloneState(include_rng=True)


# Box2D 2.3's b2World starts with its allocator's table of chunks, their count, and its room.
_ALLOCATOR, _CHUNK, _CHUNK_BYTES = struct.Struct("Pii"), struct.Struct("iP"), 16 * 1024
# b2BroadPhase: a tree (root, nodes, count, capacity, three more numbers), the count of proxies, and two buffers.
_BROAD_PHASE, _NODE_BYTES = struct.Struct("iPiiiii0P" + "iPiiPii"), 36
# After it come the lists of contacts, bodies and joints, the gravity, and the length of the last step.
_WORLD_TAIL_BYTES = 112


class Box2d:
    """The bytes of the world, put back where they were.

    Box2D has no call for this, and its bodies' positions and speeds are not enough: its solver also starts from the
    impulses of the last step. A world keeps all of its bodies, joints and contacts in a few chunks of its own.
    """

    outlasts_reset = is_whole = False

    def __init__(self, env: Any) -> None:
        import Box2D

        if not Box2D.__version__.startswith("2.3.") or sys.platform == "win32" or struct.calcsize("P") != 8:
            raise TypeError(f"the layout of Box2D {Box2D.__version__} is not known here")
        self._env, self._free = env, ctypes.CDLL(None).free
        self._saved: set[int] = set()
        """The chunks that some state holds."""

    def objects(self) -> list[Any]:
        values = [
            each for value in vars(self._env).values() for each in (value if isinstance(value, list) else [value])
        ]
        return [value for value in values if hasattr(value, "this")]

    def save(self) -> Any:
        buffers, chunks = self._places()
        self._saved.update(chunks)
        places = [*buffers, *((chunk, _CHUNK_BYTES) for chunk in chunks)]
        # An environment notes things on its bodies, such as whether a leg touches the ground.
        notes = [(thing, dict(vars(thing))) for thing in self.objects()]
        return buffers, [(address, ctypes.string_at(address, length)) for address, length in places], notes

    def restore(self, state: Any) -> bool:
        saved_buffers, contents, notes = state
        buffers, chunks = self._places()
        # A buffer that has grown since lies somewhere else.
        if buffers != saved_buffers:
            return False
        for address, content in contents:
            ctypes.memmove(address, content, len(content))
        # The world no longer knows the chunks that it took in a rollout.
        for chunk in set(chunks) - self._saved:
            self._free(ctypes.c_void_p(chunk))
        for thing, attributes in notes:
            vars(thing).update(attributes)
        return True

    def _places(self) -> tuple[list[tuple[int, int]], list[int]]:
        """The address and length of the world and of each of its buffers, and the address of each chunk."""
        world = self._env.world
        start, broad_phase = int(world.this), world.contactManager.broadPhase
        fields = _read(_BROAD_PHASE, int(broad_phase.this))
        (_, nodes, used, capacity), (proxies, moves, most_moves, _, pairs) = fields[:4], fields[7:12]
        if proxies != broad_phase.proxyCount or used != 2 * proxies - 1:
            raise TypeError("this build of Box2D has another layout")
        table, count, most_chunks = _read(_ALLOCATOR, start)
        length = int(broad_phase.this) + _BROAD_PHASE.size + _WORLD_TAIL_BYTES - start
        buffers = [
            (table, most_chunks * _CHUNK.size),
            (nodes, capacity * _NODE_BYTES),
            (moves, most_moves * 4),
            (pairs, 0),
        ]
        return [(start, length), *buffers], [_read(_CHUNK, table + i * _CHUNK.size)[1] for i in range(count)]


def _read(layout: struct.Struct, address: int) -> tuple[Any, ...]:
    return layout.unpack(ctypes.string_at(address, layout.size))
