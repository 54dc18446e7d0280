"""Classify a picture with ResNet-50, as one plan of oneDNN primitives.

    pip install huggingface_hub pillow safetensors
    python examples/resnet50.py [PICTURE] [--bf16]

The weights (100 MB) come from Hugging Face. cat.jpg is scikit-image's sample `chelsea` (CC0).
"""

import argparse
import json
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from PIL import Image, ImageOps
from safetensors.numpy import load_file

import dnnl
from dnnl import algorithm, memory

Floats = NDArray[np.float32]
CAT = Path(__file__).with_name("cat.jpg")
INFERENCE = dnnl.prop_kind.forward_inference
F32 = memory.data_type.f32


class ResNet50:
    """Write a picture into `image`, call `plan.run()` and read `logits`."""

    def __init__(self, weights: dict[str, Floats], dtype: memory.data_type = F32) -> None:
        self.weights, self.dtype = weights, dtype
        self.engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
        self.steps: list[tuple[dnnl.primitive, dict[int, memory]]] = []
        self.image: Floats = np.zeros((1, 3, 224, 224), np.float32)

        x = self.convolve(memory.from_array(self.image, self.engine), "conv1", "bn1", stride=2)
        x = self.pool(x, algorithm.pooling_max, kernel=3, stride=2, padding=1)
        for layer, blocks in enumerate([3, 4, 6, 3], start=1):
            for block in range(blocks):
                stride = 2 if layer > 1 and block == 0 else 1
                x = self.bottleneck(x, f"layer{layer}.{block}", stride)
        x = self.pool(x, algorithm.pooling_avg_exclude_padding, kernel=7, stride=1, padding=0)
        self.logits: Floats = np.asarray(self.classify(x))
        self.plan = dnnl.plan(dnnl.stream(self.engine), self.steps)

    def bottleneck(self, x: memory, name: str, stride: int) -> memory:
        y = self.convolve(x, f"{name}.conv1", f"{name}.bn1")
        y = self.convolve(y, f"{name}.conv2", f"{name}.bn2", stride)
        if f"{name}.downsample.0.weight" in self.weights:
            x = self.convolve(x, f"{name}.downsample.0", f"{name}.downsample.1", stride, relu=False)
        return self.convolve(y, f"{name}.conv3", f"{name}.bn3", add_to=x)

    def convolve(
        self,
        x: memory,
        name: str,
        norm: str,
        stride: int = 1,
        relu: bool = True,
        add_to: memory | None = None,
    ) -> memory:
        """Convolution, batch norm, residual sum and ReLU, all in one primitive."""
        kernel, bias = self.folded(name, norm)
        fused = dnnl.post_ops()
        if add_to is not None:
            fused.append_sum()  # adds to what the destination holds
        if relu:
            fused.append_eltwise(algorithm.eltwise_relu, 0.0, 0.0)
        attr = dnnl.primitive_attr()
        attr.set_post_ops(fused)

        dims = x.get_desc().get_dims()
        channels, _, width, _ = kernel.get_desc().get_dims()
        size, padding = dims[2] // stride, [width // 2] * 2
        dst = self.any([1, channels, size, size]) if add_to is None else add_to.get_desc()
        descs = self.any(dims), self.any(kernel.get_desc().get_dims()), bias.get_desc(), dst
        pd = dnnl.convolution_forward.primitive_desc(
            self.engine, INFERENCE, algorithm.convolution_direct,
            *descs, [stride, stride], padding, padding, attr,
        )  # fmt: skip
        y = memory(pd.dst_desc(), self.engine) if add_to is None else add_to
        return self.add_weighted(dnnl.convolution_forward(pd), pd, x, kernel, bias, y)

    def folded(self, name: str, norm: str) -> tuple[memory, memory]:
        """At inference a batch norm is a scale and a shift, so it moves into the weights."""
        gain, shift, mean, variance = (
            self.weights[f"{norm}.{part}"]
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        scale = gain / np.sqrt(variance + np.float32(1e-5))
        kernel = self.weights[f"{name}.weight"] * scale[:, None, None, None]
        bias = shift - mean * scale
        return memory.from_array(kernel, self.engine), memory.from_array(bias, self.engine)

    def pool(self, x: memory, kind: algorithm, kernel: int, stride: int, padding: int) -> memory:
        _, channels, size, _ = x.get_desc().get_dims()
        size = (size + 2 * padding - kernel) // stride + 1
        pd = dnnl.pooling_forward.primitive_desc(
            self.engine, INFERENCE, kind, x.get_desc(), self.any([1, channels, size, size]),
            [stride] * 2, [kernel] * 2, [0, 0], [padding] * 2, [padding] * 2,
        )  # fmt: skip
        y = memory(pd.dst_desc(), self.engine)
        arguments = {dnnl.DNNL_ARG_SRC: x, dnnl.DNNL_ARG_DST: y}
        self.steps.append((dnnl.pooling_forward(pd), arguments))
        return y

    def classify(self, x: memory) -> memory:
        kernel = memory.from_array(self.weights["fc.weight"][:, :, None, None], self.engine)
        bias = memory.from_array(self.weights["fc.bias"], self.engine)
        y = memory(memory.desc([1, 1000], F32, memory.format_tag.ab), self.engine)
        descs = x.get_desc(), self.any(kernel.get_desc().get_dims()), bias.get_desc(), y.get_desc()
        pd = dnnl.inner_product_forward.primitive_desc(self.engine, INFERENCE, *descs)
        return self.add_weighted(dnnl.inner_product_forward(pd), pd, x, kernel, bias, y)

    def any(self, dims: list[int]) -> memory.desc:
        """Leave the layout to oneDNN, which picks the fastest for this CPU, often a blocked one."""
        return memory.desc(dims, self.dtype, memory.format_tag.any)

    def add_weighted(
        self,
        primitive: dnnl.primitive,
        pd: dnnl.convolution_forward.primitive_desc | dnnl.inner_product_forward.primitive_desc,
        x: memory,
        kernel: memory,
        bias: memory,
        y: memory,
    ) -> memory:
        """Give a primitive the layouts that it chose: the weights now, its input at each run."""
        if x.get_desc() != pd.src_desc():
            given, x = x, memory(pd.src_desc(), self.engine)
            arguments = {dnnl.DNNL_ARG_FROM: given, dnnl.DNNL_ARG_TO: x}
            self.steps.append((dnnl.reorder(given, x), arguments))
        arguments = {
            dnnl.DNNL_ARG_SRC: x,
            dnnl.DNNL_ARG_WEIGHTS: kernel.to(pd.weights_desc()),
            dnnl.DNNL_ARG_BIAS: bias,
            dnnl.DNNL_ARG_DST: y,
        }
        self.steps.append((primitive, arguments))
        return y


def weights_file() -> Path:
    return Path(hf_hub_download("timm/resnet50.a1_in1k", "model.safetensors"))


def read_picture(path: Path) -> Floats:
    """Crop and scale a picture as the model expects it, channels first."""
    with Image.open(path) as picture:
        upright = ImageOps.exif_transpose(picture).convert("RGB")
    square = ImageOps.fit(upright, (224, 224), Image.Resampling.BICUBIC, bleed=0.025)
    pixels = (np.asarray(square) / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    return np.ascontiguousarray(pixels.transpose(2, 0, 1)[None], np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description="Classify a picture with ResNet-50.")
    parser.add_argument("picture", nargs="?", type=Path, default=CAT)
    parser.add_argument("--bf16", action="store_true", help="needs AVX-512 or AMX")
    options = parser.parse_args()
    try:
        picture = read_picture(options.picture)
    except OSError as error:
        parser.error(str(error))

    model = ResNet50(load_file(weights_file()), memory.data_type.bf16 if options.bf16 else F32)
    model.image[...] = picture
    model.plan.run()

    # timm's files do not name the ImageNet classes. This model's configuration does.
    config = Path(hf_hub_download("microsoft/resnet-50", "config.json"))
    labels = json.loads(config.read_bytes())["id2label"]
    for index in np.argsort(-model.logits[0])[:3]:
        print(f"{model.logits[0, index]:6.2f}  {labels[str(index)]}")


if __name__ == "__main__":
    main()
