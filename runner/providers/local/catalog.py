"""The models that can be had by name, pinned to the byte."""

from runner.inference.hub import HubFile, HubModel

OTHER_MODEL_HINT = "To use a hosted model instead, set CRONOGRAPH_MODEL, for example to anthropic:claude-haiku-4-5."


_SMOLLM2_TOKENIZER = (
    HubFile("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
    HubFile("tokenizer_config.json", 3_764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
)

# The key is what follows `local:`; plain `local` is "".
MODELS = {
    "": HubModel(
        "HuggingFaceTB/SmolLM2-1.7B-Instruct",
        "31b70e2e869a7173562077fd711b654946d38674",
        (
            HubFile("config.json", 908, "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"),
            *_SMOLLM2_TOKENIZER,
            HubFile(
                "model.safetensors", 3_422_777_952, "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"
            ),
        ),
    ),
    "tiny": HubModel(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        (
            HubFile("config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
            *_SMOLLM2_TOKENIZER,
            HubFile(
                "model.safetensors", 269_060_552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"
            ),
        ),
    ),
}
