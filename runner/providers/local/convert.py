"""Turns a SmolLM2 checkpoint (Llama layout, bfloat16 safetensors) into a Q8_0 GGUF file, one tensor at a time."""

import json
import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class _Tensor:
    name: str
    shape: tuple[int, ...]
    offset: int

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def stored_as(self) -> gguf.GGMLQuantizationType:
        # llama.cpp takes the norms, which are vectors, at full precision only.
        return gguf.GGMLQuantizationType.F32 if len(self.shape) == 1 else gguf.GGMLQuantizationType.Q8_0


def convert(source: Path, target: Path, report: Callable[[int, int], None]) -> None:
    """`source` must hold files that passed their checksums. `report` takes the bytes of weights read, and in all."""
    config = json.loads((source / "config.json").read_bytes())
    weights = source / "model.safetensors"
    tensors = _list_tensors(weights)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with closing(gguf.GGUFWriter(target, "llama")) as writer:
        _describe_network(writer, config)
        _describe_tokenizer(writer, config, source)
        for tensor in tensors:
            stem, _, suffix = tensor.name.rpartition(".")
            size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, tensor.stored_as))
            writer.add_tensor_info(
                f"{names[stem]}.{suffix}", tensor.shape, np.dtype(np.float32), size, tensor.stored_as
            )
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()

        done, total = 0, 2 * sum(tensor.count for tensor in tensors)
        report(done, total)
        for tensor in tensors:
            values = _read_values(weights, tensor)
            if tensor.name.endswith(("q_proj.weight", "k_proj.weight")):
                values = _interleave_halves(values, _head_size(config))
            writer.write_tensor_data(gguf.quantize(values, tensor.stored_as))
            done += 2 * tensor.count
            report(done, total)


def _list_tensors(path: Path) -> list[_Tensor]:
    with path.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        start = file.tell()
    return [
        _Tensor(name, tuple(entry["shape"]), start + entry["data_offsets"][0])
        for name, entry in index.items()
        if name != "__metadata__"
    ]


def _read_values(path: Path, tensor: _Tensor) -> NDArray[np.float32]:
    # A bfloat16 is the upper half of a float32.
    halves = np.fromfile(path, "<u2", tensor.count, offset=tensor.offset)
    words: NDArray[np.uint32] = np.left_shift(halves, 16, dtype=np.uint32)
    return words.view(np.float32).reshape(tensor.shape)


def _interleave_halves(rows: NDArray[np.float32], head_size: int) -> NDArray[np.float32]:
    """The checkpoint rotates row i of a head with row i + half. llama.cpp rotates neighbouring rows."""
    order = np.arange(len(rows)).reshape(-1, 2, head_size // 2).transpose(0, 2, 1)
    return rows[order.ravel()]


def _head_size(config: dict[str, Any]) -> int:
    return int(config["hidden_size"] // config["num_attention_heads"])


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], source: Path) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    tokens = {number: text for text, number in tokenizer["model"]["vocab"].items()}
    types = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:
        if added["special"]:
            types[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens[number] for number in range(len(tokens))])
    writer.add_token_types(types)
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads((source / "tokenizer_config.json").read_bytes())["chat_template"])
