"""A case under construction, and the choices that all families make alike."""

import math

from ...buffers import item_bytes
from ...number_types import PACKED

_BYTES = {"large": 100 << 20, "huge": (4 << 30) + (100 << 20)}
_MOST_HUGE_BYTES = 9 << 30
_SIZES = [1, 1, 2, 3, 4, 5, 7, 8, 16, 17, 32, 35]


def strides_in_order(dims, order, gap=0):
    """`order` has the outermost axis first."""
    strides, step = [0] * len(dims), 1
    for axis in reversed(order):
        strides[axis], step = step, step * (dims[axis] + gap)
    return strides


def row_major(dims):
    return strides_in_order(dims, range(len(dims)))


class Draft:
    def __init__(self, random, size):
        self.random, self.is_small, self._size = random, size == "small", size
        self.tensors, self.ops, self.settings = [], [], {}
        self.float_type = self.pick("f32", "f32", "f32", "f32", "f32", "bf16", "bf16", "f16")
        self._odd_layouts = self.pick(0, 0, 0.3, 0.8, 1) if self.is_small else 0
        self._strides_by_dims = {}

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def number(self, low, high):
        """One that f32 holds exactly."""
        return round(self.random.uniform(low, high) * 1024) / 1024

    def size(self):
        return self.pick(*_SIZES)

    def shape(self, least_rank=1, most_rank=5, most_elements=3000):
        rank = self.random.randint(least_rank, most_rank)
        while math.prod(dims := [self.size() for _ in range(rank)]) > most_elements:
            pass
        return dims

    def axis(self, rank):
        return self.random.randrange(-rank, rank)

    def some(self, **attributes):
        """Each of the attributes, or none in its place, which leaves the default."""
        return {name: value for name, value in attributes.items() if self.chance(0.7)}

    def broadcast(self, dims):
        """A shape that NumPy stretches to `dims`."""
        rank, one = len(dims), self.pick(1, -1, self.random.randrange(max(len(dims), 1)))
        kept = self.pick(
            range(rank),
            range(rank),
            [],
            [one % max(rank, 1)],
            [a for a in range(rank) if self.chance(0.5)],
        )
        shape = [size if axis in kept else 1 for axis, size in enumerate(dims)]
        while len(shape) > 1 and shape[0] == 1 and self.chance(0.4):
            del shape[0]
        return shape

    def dims(self, tid):
        return list(self.tensors[tid][1])

    def type_of(self, tid):
        return self.tensors[tid][0]

    def repeat_of(self, tid):
        return self.tensors[tid][2].get("repeat")

    def keep_row_major(self):
        """For the tensors so far, and for all to come."""
        self._odd_layouts = 0
        for _, _, options in self.tensors:
            options.pop("strides", None)

    def _strides(self, dims):
        """If all layouts are odd, like tensors share one, as many kernels take nothing else."""
        if self._odd_layouts < 1:
            return self._new_strides(dims)
        return list(self._strides_by_dims.setdefault(tuple(dims), self._new_strides(dims)))

    def _new_strides(self, dims):
        order = list(range(len(dims)))
        how = self.pick("channels last", "channels first", "swapped", "any order", "gaps", "idle")
        if how == "channels last":
            order = order[:1] + order[2:] + order[1:2]
        elif how == "channels first" and len(dims) > 1:
            order.insert(1, order.pop())
        elif how == "swapped":
            order[-2:] = order[:-3:-1]
        elif how == "any order":
            self.random.shuffle(order)
        strides = strides_in_order(dims, order, how == "gaps" and self.pick(0, 1, 3))
        if how == "gaps":
            slowest = self.random.randint(1, len(dims))
            strides[:slowest] = [2 * stride for stride in strides[:slowest]]
        if how == "idle":
            strides = [
                self.pick(1, 1000) if n == 1 else s for n, s in zip(dims, strides, strict=True)
            ]
        return strides

    def tensor(self, type_name, dims, **options):
        """Gives the id of a new tensor. These options may be given:

        - `data`: see `trial._values`
        - `strides`, or else `layout`: "any", or "open" if not even the rank is stated
        - `property`: the name of one
        - `repeat`: the axis along which a large case repeats it
        - `shift`: the bytes past a 64-byte boundary
        """
        options = {name: value for name, value in options.items() if value is not None}
        if self.is_small:
            options.pop("repeat", None)
        is_odd = dims and type_name not in PACKED and self.chance(self._odd_layouts)
        if is_odd and (strides := self._strides(dims)) != row_major(dims):
            options.setdefault("strides", strides)
        self.tensors.append((type_name, list(dims), options))
        return len(self.tensors) - 1

    def scalar(self, type_name, data):
        if type_name in ("f32", "s32", "s64") and self.chance(0.3):
            return self.tensor(type_name, [], data=data, property="host_scalar")
        return self.tensor(type_name, self.pick([1], [1], [1], []), data=data)

    def like(self, tid, type_name=None, **options):
        options.setdefault("repeat", self.repeat_of(tid))
        return self.tensor(type_name or self.type_of(tid), self.dims(tid), **options)

    def operand(self, tid, type_name=None, dims=None, **options):
        """A tensor that broadcasts to the given one."""
        full, axis = self.dims(tid), self.repeat_of(tid)
        dims = self.broadcast(full) if dims is None else dims
        if axis is not None and (own := axis - len(full) + len(dims)) >= 0 and dims[own] > 1:
            options["repeat"] = own
        return self.tensor(type_name or self.type_of(tid), dims, **options)

    def op(self, kind, inputs, outputs=None, /, **attributes):
        """Gives the first output, which by default is like the first input."""
        outputs = [self.like(inputs[0])] if outputs is None else outputs
        self.ops.append((kind, inputs, outputs, attributes))
        return outputs[0]

    def _leave_layouts_open(self):
        for kind, _, outputs, _ in self.ops:
            needs_shape = "Backward" in kind or kind.startswith("ConvT") or kind == "Reorder"
            for tid in outputs:
                if "strides" not in (options := self.tensors[tid][2]):
                    options["layout"] = "any" if needs_shape else self.pick("any", "open")
        # Only a Reorder makes an opaque result readable.
        last = self.ops[-1][2][0]
        options = self.tensors[last][2]
        if options.get("layout") == "any" and self.type_of(last) == self.float_type:
            self.op("Reorder", [last])

    def _count_repeats(self):
        """None if the case cannot be made large."""
        sizes = [
            math.prod(dims) * item_bytes(type_name)
            for type_name, dims, options in self.tensors
            if "repeat" in options
        ]
        if not sizes or any(
            type_name in PACKED and "repeat" in options for type_name, _, options in self.tensors
        ):
            return None
        times = math.ceil(_BYTES[self._size] / max(sizes))
        return times if times * sum(sizes) < _MOST_HUGE_BYTES else None

    def finish(self):
        if not self.is_small:
            if not (times := self._count_repeats()):
                return None
            self.settings["times"] = times
        elif self.chance(0.15):
            self._leave_layouts_open()
        elif self.chance(0.2):
            self.settings["in_place"] = True
        return {"ops": self.ops, "tensors": self.tensors, **self.settings}
