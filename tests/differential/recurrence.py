"""The RNN cells and their stacks in PyTorch, from the formulas of oneDNN's manual."""

import torch
from torch.nn import functional


class Recurrence:
    """`limits` is the range of a quantized state. `given` has the inputs, by their names."""

    def __init__(self, cell, options, given, limits=None):
        self._cell, self._options, self._given, self._limits = cell, options, given, limits
        self.nearest_kink = float("inf")  # the least distance of a ReLU's argument from 0

    def outputs(self):
        """Each direction is a stack of its own, and only the last layers are joined."""
        direction = self._options["direction"]
        layers, sides = self._given["bias"].shape[:2]
        halves, last = [], {}
        for side in range(sides):
            is_reversed = side == 1 or direction.endswith("right2left")
            x = self._given["src_layer"].flip(0) if is_reversed else self._given["src_layer"]
            for layer in range(layers):
                x, last[layer, side] = self._layer(x, layer, side)
            halves.append(x.flip(0) if is_reversed else x)
        found = {"dst_layer": torch.cat(halves, 2) if "concat" in direction else sum(halves)}
        for index, name in enumerate(["dst_iter", "dst_iter_c"]):
            states = torch.stack([last[place][index] for place in sorted(last)])
            found[name] = states.unflatten(0, (layers, sides))
        return found

    def _layer(self, x, layer, side):
        own = {
            name: each[layer, side]
            for name, each in self._given.items()
            if name not in ("src_layer", "augru_attention")
        }
        batch, (width, _, hidden) = x.shape[1], own["weights_iter"].shape
        h = self._stored(own.get("src_iter", x.new_zeros(batch, width)))
        c = own.get("src_iter_c", x.new_zeros(batch, hidden))
        own["weights_iter"], outputs = own["weights_iter"].transpose(0, 1), []
        gate_count = own["weights_layer"].shape[1]
        shares = x[:, None] @ own["weights_layer"].transpose(0, 1) + own["bias"][:gate_count, None]
        for step, share in enumerate(shares):
            if self._cell == "lstm":
                h, c = self._lstm(share, h, c, own)
            elif self._cell == "vanilla_rnn":
                h = self._activated(share[0] + h @ own["weights_iter"][0])
            else:
                h = self._gru(share, h, own, step)
            h = self._stored(h)
            outputs.append(h)
        return torch.stack(outputs), (h, c)

    def _stored(self, state):
        return state.clamp(*self._limits) if self._limits else state

    def _activated(self, x):
        if self._options["activation"] == "eltwise_relu":
            self.nearest_kink = min(self.nearest_kink, x.detach().abs().min().item())
            return functional.leaky_relu(x, self._options["alpha"])
        return x.tanh() if self._options["activation"] == "eltwise_tanh" else x.sigmoid()

    def _lstm(self, share, h, c, own):
        enter, forget, candidate, leave = share + h @ own["weights_iter"]
        peephole = own.get("weights_peephole")
        if peephole is not None:
            enter, forget = enter + peephole[0] * c, forget + peephole[1] * c
        c = forget.sigmoid() * c + enter.sigmoid() * candidate.tanh()
        h = (leave if peephole is None else leave + peephole[2] * c).sigmoid() * c.tanh()
        if "weights_projection" in own:
            h = self._stored(h) @ own["weights_projection"]
        return h, c

    def _gru(self, share, h, own, step):
        weights = own["weights_iter"]
        update, reset = (share[:2] + h @ weights[:2]).sigmoid()
        if self._cell.startswith("lbr"):
            carried = reset * (h @ weights[2] + own["bias"][3])
        else:
            carried = (reset * h) @ weights[2]
        if "augru" in self._cell:
            update = update * (1 - self._given["augru_attention"][step])
        return update * h + (1 - update) * (share[2] + carried).tanh()
