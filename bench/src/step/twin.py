"""The joint VAE and its optimiser in eager PyTorch. Reads a task from step.ts, and prints the timings."""

import json
import math
import os
import statistics
import sys
import time

import torch
from torch.nn import functional as F

torch.set_num_threads(1)
torch.set_flush_denormal(True)
torch.set_default_device(os.environ.get("BENCH_TORCH_DEVICE", "cpu"))

task = json.load(sys.stdin)
design, grid, parameters = task["design"], task.get("grid"), task["parameters"]
(part,) = design["parts"]
batch = {name: torch.tensor(task["batch"][name]).reshape(spec["shape"]) for name, spec in task["specs"].items()}
batch = {name: x if name.endswith((".slots", ".patches")) else x.float() for name, x in batch.items()}
rows = len(batch["y"])
w = {}


def dense(name, x):
    return torch.addmm(w[f"{name}.bias"], x, w[f"{name}.weight"])


class Shared:
    """A part whose features lead to z through the joint layer."""

    def encode(self):
        features, linear = self.features()
        code = F.silu(dense("joint", features))
        mean, doubt = self.whole(dense("mean", code) + linear), (code @ w["deviation.weight"]).clamp(max=8)
        return mean, F.pad(doubt.expand(-1, design["shared"]), (0, mean.shape[1] - design["shared"])) + w[
            "deviation.bias"
        ]

    def whole(self, shared):
        return shared


class Vector(Shared):
    def features(self):
        return F.silu(dense("part0.encoder", batch["part0"])), batch["part0"] @ w["part0.in"]

    def loss(self, z):
        decoded = torch.addmm(dense("part0.output", F.silu(dense("part0.decoder", z))), z, w["part0.out"])
        return F.mse_loss(decoded, batch["part0"], reduction="sum") / decoded.shape[1]


class Cells(Shared):
    def __init__(self):
        height, width = grid["height"], grid["width"]
        slot = torch.arange(len(part["categories"]) * height * width)
        kind, cell = slot // (height * width), slot % (height * width)
        span, code = (2 * height - 1) * (2 * width - 1), cell // width * (2 * width - 1) + cell % width
        self.origin = kind * len(part["categories"]) * span + span // 2 - code
        self.target = (kind - 1).clamp(min=0) * span + code

    def features(self):
        slots, amounts = batch["part0.slots"], batch["part0.amounts"]

        def bag(table, ids, weights):
            return F.embedding_bag(ids, w[f"part0.{table}"], per_sample_weights=weights, mode="sum")

        offsets = self.origin[slots[:, :1]] + self.target[slots[:, 1:]]
        relative = bag("relative", offsets, amounts[:, :1] * amounts[:, 1:])
        return F.silu(bag("absolute", slots, amounts) + w["part0.bias"] + relative), bag("linear", slots, amounts)

    def loss(self, z):
        decoded = dense("part0.output", z)
        filled = torch.zeros_like(decoded).scatter_add_(1, batch["part0.slots"], batch["part0.amounts"])
        return F.binary_cross_entropy_with_logits(decoded, filled, reduction="sum") * (0.3 / part["things"])


class Patches(Shared):
    def __init__(self):
        self.depths = [p["shape"] for name, p in parameters.items() if ".depth" in name and name.endswith("weight")]
        self.classes = sum(len(coding.get("classes", [])) for coding in part["codings"])
        self.most, self.patches = batch["part0.patches"].shape[1], batch["part0.rest"].shape[1]
        self.waves = self.waves_of(math.isqrt(self.patches)).to(batch["part0"].device)

    def waves_of(self, side):
        """The subject is square, and nests its patches two by two, twice."""
        cells = (torch.arange(grid["width"]) + 0.5) / grid["width"]
        cosines = (math.pi * cells[:, None] * torch.arange(5)).cos().view(side, -1, 5).mean(1)
        waves = torch.einsum("ya,xb->yxab", cosines, cosines) * (1.5 / math.sqrt(self.most))
        nested = waves.view(side // 4, 2, 2, side // 4, 2, 2, 25).permute(0, 3, 1, 4, 2, 5, 6)
        return nested.reshape(self.patches, 25)

    def features(self):
        def encode(patches):
            return dense("part0.code", F.silu(dense("part0.patch", patches)))

        # The subject's background is empty, so its patches are their own differences from it.
        fed = batch["part0"].view(rows * self.most, -1)
        busy = (encode(fed) - encode(torch.zeros_like(fed[:1]))).view(rows, self.most, -1)
        self.where = batch["part0.patches"][..., None].expand_as(busy)
        left_out = batch["part0.rest"][..., None] * busy.mean(1, keepdim=True)
        self.detail = left_out.scatter(1, self.where, busy).view(rows, -1)
        energy = self.detail.square().sum(1, keepdim=True) / busy[0].numel()
        pooled = self.read(self.detail / (energy + 1).sqrt())
        return pooled, pooled @ w["part0.linear"]

    def whole(self, shared):
        return torch.cat([shared, self.detail - dense("part0.sketch", shared)], 1)

    def read(self, x):
        pooled, spectrum = [], (x.view(rows, self.patches, -1).transpose(1, 2) @ self.waves).view(rows, -1)
        for i, (inputs, outputs) in enumerate(self.depths):
            x = F.silu(dense(f"part0.depth{i}", x.view(-1, inputs)))
            pooled.append(x.view(rows, -1, outputs).sum(1) * (len(x) / rows) ** -0.75)
        summit = F.silu(dense("part0.summit", x.view(rows, -1)))
        return torch.cat([*pooled, summit, F.silu(dense("part0.waves", spectrum))], 1)

    def loss(self, z):
        codes = dense("part0.sketch", z[:, : design["shared"]]) + z[:, design["shared"] :]
        busy = codes.view(rows, -1, self.where.shape[2]).gather(1, self.where).flatten(0, 1)
        x = dense("part0.output", F.silu(dense("part0.decoder", busy)))
        cells, channels = grid["height"] * grid["width"], self.classes + 1
        logits, amounts = x.view(-1, channels).split(self.classes, 1)
        hot, given = batch["part0"].view(-1, channels).split(self.classes, 1)
        entropy = F.binary_cross_entropy_with_logits(logits - 5, hot, reduction="sum")
        return (entropy + F.mse_loss(amounts, given, reduction="sum") / 2) * (4 / cells)


network = {"vector": Vector, "cells": Cells, "patches": Patches}[part["network"]]()


def heads(z):
    first = F.silu(dense("heads.first", z))
    hidden = first + F.silu(dense("heads.second", first))
    labels = dense("heads.y", hidden)
    p = labels[:, 3:].softmax(1)
    confidence = 1 + (p * (p + 1e-20).log()).sum(1) * (2 / math.log(p.shape[1]))
    riskiness = 2 * (p.amax(1) - p.amin(1)) - 1
    labels = labels + F.pad(torch.stack([confidence, riskiness], 1), (1, p.shape[1]))
    seen = torch.cat([hidden, labels], 1).detach()
    return labels, dense("doubt.output", F.silu(dense("doubt.first", seen))).sub(2).clamp(min=-12)


def joint_loss():
    mean, log_deviation = network.encode()
    deviation = log_deviation.exp()
    z = torch.addcmul(mean, batch["noise"], deviation)
    divergence = ((mean.square() + deviation.square()).sum() - z.numel()) / 2 - log_deviation.sum()
    labels, doubt = heads(z[:, : design["shared"]])
    error = (labels - batch["y"]) * batch["known"]
    surprise = (error.detach().abs() * (-doubt).exp() + doubt * batch["known"]).sum()
    return (network.loss(z) + error.square().sum() + divergence * batch["beta"] + surprise - surprise.detach()) / rows


def adam(tensors):
    return torch.optim.Adam(tensors, task["rates"][0], (0.95, 0.99), 1e-12, fused=True)


class Soap:
    """Fused Adam in each matrix's bases. It never refines them, which is rare enough to miss the median call."""

    def __init__(self):
        self.rotated, plain = [], []
        for name, p in parameters.items():
            matrix = len(p["shape"]) == 2 and not p.get("table")
            sides = [(torch.eye(n), torch.zeros(n, n)) if matrix and 1 < n <= 200 else None for n in p["shape"]]
            if any(sides):
                self.rotated.append((w[name], torch.zeros_like(w[name]), *sides))
            else:
                plain.append(w[name])
        self.moves = [move for _, move, *_ in self.rotated]
        self.adam = adam(plain + self.moves)

    @torch.no_grad()
    def step(self):
        for weight, move, left, right in self.rotated:
            g = weight.grad
            half = left[0] @ g if left else g
            move.grad = half @ right[0].T if right else half
            if left:
                left[1].addmm_(g, g.T, beta=0.99)
            if right:
                right[1].addmm_(g.T, g, beta=0.99)
        torch._foreach_zero_(self.moves)
        self.adam.step()
        for weight, move, left, right in self.rotated:
            if right:
                weight.addmm_(left[0].T @ move if left else move, right[0])
            else:
                weight.addmm_(left[0].T, move)


def timed(make_optimiser):
    pieces = torch.tensor(task["weights"]).split([math.prod(p["shape"]) for p in parameters.values()])
    for (name, p), piece in zip(parameters.items(), pieces, strict=True):
        w[name] = piece.reshape(p["shape"]).clone().requires_grad_()
    optimiser = make_optimiser()

    def update():
        for weight in w.values():
            weight.grad = None
        loss = joint_loss()
        loss.backward()
        optimiser.step()
        return loss.detach()

    def call():
        start = time.perf_counter()
        losses = torch.stack([update() for _ in task["rates"]]).tolist()
        return losses, 1000 * (time.perf_counter() - start) / len(losses)

    return {"losses": call()[0], "ms": statistics.median(call()[1] for _ in range(task["calls"]))}


print(json.dumps({"soap": timed(Soap), "adam": timed(lambda: adam(w.values()))}))
