"""Exported runs of a real LLM, mistakes included, for anyone with no key to step through."""

from pathlib import Path

NOTICE = (
    "SmolLM2-1.7B-Instruct on Ollama, a small and weak model, with a simulated shopper. Nothing is edited."
)
BY_TITLE = {
    file.stem.replace("-", " ").capitalize(): file for file in sorted(Path(__file__).parent.glob("*.jsonl"))
}
