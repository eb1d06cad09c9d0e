"""Transformer encoders, from the `topics` extra: batched by length, and cached per document so that a run resumes."""

import hashlib
import sqlite3
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from tqdm import tqdm

from ontodoc.errors import InputError, MissingExtraError

MAX_TOKENS = 256
BATCH_SIZES = {"cpu": 4, "gpu": 32}  # a CPU is fastest while a batch fits its cache


class Encoder(ABC):
    """A model, by its name on the Hugging Face hub or by its folder. It is loaded only if a text is not cached."""

    def __init__(self, name: str, cache: Path | None = None) -> None:
        self.name = name
        self.cache = cache or user_cache_path("ontodoc")

    def encode(self, texts: Sequence[str]) -> Iterator[NDArray[np.float32]]:
        """One vector per text, in order."""
        identity = self._identity()
        keys = [hashlib.sha256(f"{identity}\n{text}".encode()).digest() for text in texts]
        self.cache.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.cache / "encodings.sqlite", timeout=60)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            known = {key for (key,) in database.execute("SELECT key FROM vectors")}
            missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
            if missing:
                self._fill(database, missing)
            for key in keys:
                (packed,) = database.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone()
                yield np.frombuffer(zlib.decompress(packed), np.float16).astype(np.float32)

    def _identity(self) -> str:
        """A folder's files count too, so that a model trained again in place is not answered from the cache."""
        files = sorted(path for path in Path(self.name).glob("*") if path.is_file())
        stamps = (f"{path.name} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files)
        return "\n".join([type(self).__name__, self.name, *stamps])

    def _fill(self, database: sqlite3.Connection, texts: dict[bytes, str]) -> None:
        size = BATCH_SIZES["cpu" if self.model.device.type == "cpu" else "gpu"]
        by_length = sorted(texts, key=lambda key: len(texts[key]), reverse=True)
        with tqdm(total=len(texts), desc="Encoding", unit="doc", disable=None) as progress:
            for start in range(0, len(texts), size):
                batch = by_length[start : start + size]
                vectors = self._run([texts[key] for key in batch]).astype(np.float16)
                with database:
                    rows = zip(batch, (zlib.compress(vector.tobytes(), 1) for vector in vectors), strict=True)
                    database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
                progress.update(len(batch))

    @cached_property
    def model(self) -> Any:
        with self._loading():
            return self._load()

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except ImportError as error:
            raise MissingExtraError(f"The model {self.name}", "topics") from error
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"cannot load the model {self.name} from the hub or a folder: {cause}") from error

    @abstractmethod
    def _load(self) -> Any: ...

    @abstractmethod
    def _run(self, texts: list[str]) -> NDArray[np.float32]: ...


class SentenceEncoder(Encoder):
    """One dense unit vector per text."""

    def _load(self) -> Any:
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(self.name)

    def _run(self, texts: list[str]) -> NDArray[np.float32]:
        return np.asarray(self.model.encode(texts, normalize_embeddings=True, show_progress_bar=False))


class SpladeEncoder(Encoder):
    """A weight for each word piece of the model: log(1 + ReLU) of its logit, max-pooled over positions."""

    @cached_property
    def tokenizer(self) -> Any:
        with self._loading():
            from transformers import AutoTokenizer

            return AutoTokenizer.from_pretrained(self.name)

    def _load(self) -> Any:
        import torch
        from transformers import AutoModelForMaskedLM

        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        model, report = AutoModelForMaskedLM.from_pretrained(self.name, output_loading_info=True)
        if report["missing_keys"]:  # transformers would make up random weights for them
            raise ValueError("it has no masked-language-model head")
        return model.to(device).eval()

    def _run(self, texts: list[str]) -> NDArray[np.float32]:
        import torch

        batch = self.tokenizer(texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        batch = batch.to(self.model.device)
        with torch.inference_mode():
            logits = self.model(**batch).logits
            logits *= batch["attention_mask"].unsqueeze(-1)
            # log(1 + ReLU) never falls, so it may follow the pooling, on one row per text.
            return np.asarray(logits.amax(dim=1).relu().log1p().float().cpu())
