"""Turn a SmolLM2 checkpoint into the GGUF file that llama.cpp loads."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy the checkpoint's bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

SIDE_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")


def convert(weights: Path, target: Path, quantisation: str) -> None:
    """Write `target` from `weights` and the `SIDE_FILES` beside it."""
    config, tokenizer, chat = (json.loads((weights.parent / name).read_bytes()) for name in SIDE_FILES)
    writer = gguf.GGUFWriter(target, "llama")
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, tokenizer, chat["chat_template"])
    _add_tensors(writer, config, weights, gguf.GGMLQuantizationType[quantisation])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def _describe_tokenizer(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], chat_template: str
) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    merges = [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(merges)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template)


def _add_tensors(
    writer: gguf.GGUFWriter, config: dict[str, Any], weights: Path, kind: gguf.GGMLQuantizationType
) -> None:
    gguf_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with safe_open(weights, "numpy") as checkpoint:
        names = checkpoint.keys()
    for name in names:
        # Opened anew each time, or the whole mapped checkpoint would stay resident.
        with safe_open(weights, "numpy") as checkpoint:
            tensor = checkpoint.get_tensor(name).astype(np.float32)
        layer = name.removesuffix(".weight")
        part = layer.rpartition(".")[2]
        if part in rotary_heads:
            tensor = _interleave_halves(tensor, rotary_heads[part])
        stored_as = gguf.GGMLQuantizationType.Q8_0 if part == "embed_tokens" else kind
        if tensor.ndim == 1:
            stored_as = gguf.GGMLQuantizationType.F32
        writer.add_tensor(
            f"{gguf_names[layer]}.weight", gguf.quantize(tensor, stored_as), raw_dtype=stored_as
        )


def _interleave_halves(tensor: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """The checkpoint rotates the two halves of each head against each other; llama.cpp, adjacent rows."""
    return tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
