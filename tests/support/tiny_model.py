"""Tiny Llama-style models with random weights, and a plain NumPy forward pass to say what they should answer."""

import json

import numpy as np

WORDS = ["<s>", "</s>", "<unk>", "<think>", *(f"▁w{number}" for number in range(4, 64))]
TEMPLATE = "{{ bos_token }}{% for message in messages %}{{ message.content }} {% endfor %}w9"
CONFIG = {
    "model_type": "llama",
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 128,
    "rms_norm_eps": 0.01,
    "vocab_size": len(WORDS),
    "eos_token_id": 1,
}


def words(tokens):
    return "".join(WORDS[token] for token in tokens).replace("▁", " ")


class TinyModel:
    """It never gives its end token, so its replies run to their limit."""

    def __init__(self, folder, *, stored="F32", shards=1, biased=False, template=TEMPLATE, **config):
        self.folder, self.config = folder, CONFIG | config
        self.head_size = self.config.get("head_dim", 8)
        self.frequencies = 10_000.0 ** -(np.arange(0, self.head_size, 2) / self.head_size)
        self.tensors = self._draw(biased)
        folder.mkdir(parents=True)
        self.write("config.json", self.config)
        self.write("tokenizer.json", _TOKENIZER)
        self.write("tokenizer_config.json", {"bos_token": {"content": "<s>"}, "chat_template": template})
        self.save(stored, shards)

    def write(self, name, content):
        (self.folder / name).write_text(json.dumps(content))

    def save(self, stored="F32", shards=1):
        files = {name: f"part-{place % shards}.safetensors" for place, name in enumerate(self.tensors)}
        if shards > 1:
            self.write("model.safetensors.index.json", {"weight_map": files})
        for file in set(files.values()):
            header, data = {"__metadata__": {"format": "pt"}}, b""
            for name in (name for name in files if files[name] == file):
                tensor = self.tensors[name].astype("<f2" if stored == "F16" else "<f4")
                raw = (tensor.view("<u2")[..., 1::2] if stored == "BF16" else tensor).tobytes()
                header[name] = {"dtype": stored, "shape": tensor.shape, "data_offsets": [len(data), len(data + raw)]}
                data += raw
            head = json.dumps(header).encode()
            path = self.folder / (file if shards > 1 else "model.safetensors")
            path.write_bytes(len(head).to_bytes(8, "little") + head + data)

    def _draw(self, biased):
        queries, keys = (self.config[f"num_{kind}_heads"] * self.head_size for kind in ("attention", "key_value"))
        layer = {
            "input_layernorm.weight": (32,),
            "post_attention_layernorm.weight": (32,),
            "self_attn.o_proj.weight": (32, queries),
            "mlp.gate_proj.weight": (48, 32),
            "mlp.up_proj.weight": (48, 32),
            "mlp.down_proj.weight": (32, 48),
        }
        for part, size in {"q": queries, "k": keys, "v": keys}.items():
            layer[f"self_attn.{part}_proj.weight"] = (size, 32)
            layer |= {f"self_attn.{part}_proj.bias": (size,)} if biased else {}
        shapes = {f"model.layers.{number}.{name}": shape for number in range(2) for name, shape in layer.items()}
        shapes |= {"model.embed_tokens.weight": (64, 32), "model.norm.weight": (32,)}
        shapes |= {} if self.config.get("tie_word_embeddings") else {"lm_head.weight": (64, 32)}
        random = np.random.RandomState(1)
        # Sixty-fourths are exact in every stored type.
        tensors = {name: random.randint(-32, 33, shape) / 64 + ("norm" in name) for name, shape in shapes.items()}
        tensors.get("lm_head.weight", tensors["model.embed_tokens.weight"])[1:4] = 0
        return tensors

    def logits(self, tokens):
        def norm(x, name):
            return (
                x / np.sqrt((x * x).mean(-1, keepdims=True) + self.config["rms_norm_eps"]) * weights[name + ".weight"]
            )

        def linear(x, name):
            return x @ weights[name + ".weight"].T + weights.get(name + ".bias", 0)

        def heads(x):
            x = x.reshape(len(tokens), -1, self.head_size).swapaxes(0, 1)
            return x.repeat(self.config["num_attention_heads"] // len(x), axis=0)

        def turned(x):
            real, imaginary = np.split(x, 2, axis=-1)
            return (real + 1j * imaginary) * np.exp(1j * np.outer(np.arange(len(tokens)), self.frequencies))

        weights = self.tensors
        x = weights["model.embed_tokens.weight"][tokens]
        for at in ("model.layers.0.", "model.layers.1."):
            q, k, v = (heads(linear(norm(x, at + "input_layernorm"), f"{at}self_attn.{part}_proj")) for part in "qkv")
            scores = np.tril(np.exp((turned(q) @ turned(k).conj().swapaxes(1, 2)).real / self.head_size**0.5))
            mixed = (scores / scores.sum(-1, keepdims=True) @ v).swapaxes(0, 1).reshape(len(tokens), -1)
            x = x + linear(mixed, at + "self_attn.o_proj")
            gate, up = (linear(norm(x, at + "post_attention_layernorm"), f"{at}mlp.{p}_proj") for p in ("gate", "up"))
            x = x + linear(gate / (1 + np.exp(-gate)) * up, at + "mlp.down_proj")
        return linear(norm(x[-1], "model.norm"), "lm_head" if "lm_head.weight" in weights else "model.embed_tokens")

    def greedy(self, prompt, count):
        tokens = list(prompt)
        for _ in range(count):
            tokens.append(int(self.logits(tokens).argmax()))
        return tokens[len(prompt) :]


_SPACES = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
_PLAIN = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
_TEXT = [{"SpecialToken": {"id": "<s>", "type_id": 0}}, {"Sequence": {"id": "A", "type_id": 0}}]
_TOKENIZER = {
    "version": "1.0",
    "truncation": {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0},
    "added_tokens": [{"id": token, "content": WORDS[token], "special": True, **_PLAIN} for token in range(4)],
    "pre_tokenizer": _SPACES,
    "decoder": _SPACES,
    "post_processor": {
        "type": "TemplateProcessing",
        "single": _TEXT,
        "pair": [*_TEXT, {"Sequence": {"id": "B", "type_id": 0}}],
        "special_tokens": {"<s>": {"id": "<s>", "ids": [0], "tokens": ["<s>"]}},
    },
    "model": {"type": "WordLevel", "vocab": {word: token for token, word in enumerate(WORDS)}, "unk_token": "<unk>"},
}
