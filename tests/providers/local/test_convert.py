import gguf
import numpy as np

from runner.providers.local.convert import convert

NAMES = {
    "token_embd": "model.embed_tokens",
    "blk.0.attn_norm": "model.layers.0.input_layernorm",
    "blk.0.attn_q": "model.layers.0.self_attn.q_proj",
    "blk.0.attn_k": "model.layers.0.self_attn.k_proj",
    "blk.0.attn_v": "model.layers.0.self_attn.v_proj",
    "blk.0.attn_output": "model.layers.0.self_attn.o_proj",
    "blk.0.ffn_norm": "model.layers.0.post_attention_layernorm",
    "blk.0.ffn_gate": "model.layers.0.mlp.gate_proj",
    "blk.0.ffn_up": "model.layers.0.mlp.up_proj",
    "blk.0.ffn_down": "model.layers.0.mlp.down_proj",
    "output_norm": "model.norm",
}


def test_weights_keep_their_values_and_rotary_rows_are_paired(gguf_file, weights):
    tensors = {tensor.name.removesuffix(".weight"): tensor for tensor in gguf.GGUFReader(gguf_file).tensors}
    assert list(tensors) == list(NAMES)
    for name, tensor in tensors.items():
        expected = weights[f"{NAMES[name]}.weight"]
        if name.endswith(("attn_q", "attn_k")):
            heads = range(0, len(expected), 32)
            expected = expected[[head + row + half for head in heads for row in range(16) for half in (0, 16)]]
        assert tensor.tensor_type.name == ("F32" if "norm" in name else "Q8_0")
        tolerance = 0 if "norm" in name else 0.005
        np.testing.assert_allclose(gguf.dequantize(tensor.data, tensor.tensor_type), expected, atol=tolerance)


def test_tokens_are_stored_by_number_with_the_special_ones_marked(gguf_file):
    fields = gguf.GGUFReader(gguf_file).fields
    tokens, types = fields["tokenizer.ggml.tokens"].contents(), fields["tokenizer.ggml.token_type"].contents()
    assert [*tokens[:4], tokens[-1]] == ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "!", "ab"]
    assert types == [gguf.TokenType.CONTROL] * 3 + [gguf.TokenType.NORMAL] * 257


def test_progress_runs_from_nothing_to_all_the_weights(checkpoint, weights, tmp_path):
    reports = []
    convert(checkpoint, tmp_path / "toy.gguf", lambda *report: reports.append(report))
    sizes = np.cumsum([0, *(2 * values.size for values in weights.values())])
    assert reports == [(size, sizes[-1]) for size in sizes]
