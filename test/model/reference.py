"""Writes reference.json with the model's own tooling: pip install sentence-transformers."""

import json
from pathlib import Path

from sentence_transformers import SentenceTransformer, __version__

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = [
    "time off",
    "Everyone gets 25 days of paid leave a year.",
    "Café RÉSUMÉ: naïve costs of €1,200.50 (max_retry=3) 🙂",
    "Поставка задерживается. 東京の予算",
    "The invoice was charged twice, and the refund is on its way. " * 12,
]

vectors = SentenceTransformer(MODEL).encode(TEXTS).tolist()
cases = [
    {"text": text, "vector": " ".join(f"{value:.4f}" for value in vector)}
    for text, vector in zip(TEXTS, vectors)
]
reference = {"model": MODEL, "sentenceTransformers": __version__, "cases": cases}
text = json.dumps(reference, ensure_ascii=False, indent=2)
Path(__file__).with_name("reference.json").write_text(text + "\n", encoding="utf-8")
